"""The one renderer. Whatever a template is given stays text, unless a filter here made it HTML."""

from datetime import datetime
from functools import cache

import jinja2
from babel.dates import format_timedelta
from babel.numbers import format_decimal
from markupsafe import Markup

from course_lib.kit.cards import prose
from course_lib.kit.i18n import _, language, speaking
from course_lib.reports import markup
from course_lib.wording import count


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("course_lib.reports"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
    )
    environment.filters |= {
        "markdown": markup.markdown,
        "code": markup.code,
        "diff": markup.diff,
        "written": markup.written,
        "statement": markup.statement,
        "changed_words": markup.changed_words,
        "prose": lambda text: Markup(prose(text)),
        "card": lambda card: Markup(card.html()),
        "points": lambda number: format_decimal(round(number, 2), locale=language()),
        "duration": lambda seconds: format_timedelta(seconds, locale=language(), threshold=2),
        "percent": lambda share: f"{share:.0%}",
        "counted": count,
    }
    return environment


def render(template: str, language: str = "en", **values: object) -> str:
    with speaking(language):
        return (
            _environment()
            .get_template(template)
            .render(values, _=_, now=datetime.now, language=language)
        )
