"""The site's templates. What they are given stays text, unless they say otherwise."""

from functools import cache

import jinja2

from course_lib.kit.i18n import _, language


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("course_lib.site"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values, _=_, language=language())
