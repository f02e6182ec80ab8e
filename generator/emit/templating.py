"""The bundled templates."""

from pathlib import Path
from typing import Any

import jinja2

from .declarations import FILTERS, from_a_program
from .features import cpu_features, features_in_words
from .sanitizer import sanitizer_marks

# A user's templates get these too.
SETTINGS: dict[str, Any] = {
    "trim_blocks": True,
    "lstrip_blocks": True,
    "keep_trailing_newline": True,
    "undefined": jinja2.StrictUndefined,
}
_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent.with_name("templates")),
    autoescape=jinja2.select_autoescape(("html.j2", "svg.j2")),
    **SETTINGS,
)
_ENVIRONMENT.filters.update({each.__name__: each for each in (*FILTERS, sanitizer_marks)})
_ENVIRONMENT.filters.update(cpu_features=cpu_features, features_in_words=features_in_words)
_ENVIRONMENT.tests.update(from_a_program=from_a_program)


def render(template: str, **values: Any) -> str:
    return _ENVIRONMENT.get_template(template).render(values)
