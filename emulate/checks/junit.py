"""A report as JUnit XML, for CI systems."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from xml.etree import ElementTree


class Case(NamedTuple):
    failures: Sequence[str] = ()
    warnings: Sequence[str] = ()


def _legal(text: str) -> str:
    """XML has no way to write most control characters."""
    return re.sub("[^\t\n -\ud7ff\ue000-\ufffd]", "?", text)


def _totals(cases: Sequence[Case]) -> dict[str, str]:
    return {"tests": str(len(cases)), "failures": str(sum(bool(x.failures) for x in cases))}


def as_junit(suites: Mapping[str, Mapping[str, Case]]) -> bytes:
    """Write JUnit XML from the cases, which are given by suite and then by name."""
    everything = [case for cases in suites.values() for case in cases.values()]
    root = ElementTree.Element("testsuites", _totals(everything))
    for suite, cases in suites.items():
        totals, title = _totals(list(cases.values())), _legal(suite)
        element = ElementTree.SubElement(root, "testsuite", totals, name=title, errors="0")
        for name, (problems, warnings) in cases.items():
            case = ElementTree.SubElement(element, "testcase", classname=title, name=_legal(name))
            if text := _legal("\n".join(problems)):
                failure = ElementTree.SubElement(case, "failure", message=text.partition("\n")[0])
                failure.text = text
            if warnings:
                ElementTree.SubElement(case, "system-err").text = _legal("\n".join(warnings))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)) + b"\n"
