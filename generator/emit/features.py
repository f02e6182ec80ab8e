"""What templates say of the features that a target needs in a CPU."""

from emulate.isa.folders import facts_of
from emulate.isa.machine import Feature, Machine


def cpu_features(machine: Machine) -> list[Feature]:
    return [facts_of(machine.isa).features[name] for name in machine.features]


def features_in_words(machine: Machine) -> str:
    titles = [feature.title for feature in cpu_features(machine)]
    return " and ".join(filter(None, [", ".join(titles[:-1]), *titles[-1:]]))
