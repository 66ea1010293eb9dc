"""An explorer holds a student's function for as long as it shows, while the notebook moves on."""

from functools import lru_cache

from course_lib.kit.history import cells_run, origin_of
from course_lib.kit.i18n import _, language
from course_lib.kit.inspection import Function, Names, wrapped_in
from course_lib.kit.lapses import first_lapse
from course_lib.kit.on_disk import on_disk
from course_lib.kit.provenance import Staleness, maker_of
from course_lib.kit.reach import functions_in, names_read_by, reach, version_of


def names_around(function: Function) -> Names | None:
    """Those of the notebook that defined it."""
    found = (getattr(one, "__globals__", {}) for one in (function, *wrapped_in(function)))
    return next((names for names in found if cells_run(names)), None)


def objection_to(function: Function) -> str:
    """Why it should not be called as it is, if there is a reason."""
    if not (names := names_around(function)):
        return ""
    last = cells_run(names)[-1]
    return _objection(function, (last, last.count, on_disk(names).time, language()))


@lru_cache(maxsize=8)  # one drawing can make hundreds of calls
def _objection(function: Function, _moment: object) -> str:
    names = names_around(function) or {}
    own = [one.__qualname__ for one in functions_in(function, names)]
    name = next((name for name in own if origin_of(name, names)), "")
    is_held = any(value is function for value in names.values()) or not hasattr(
        function, "__code__"
    )
    if name and not is_held and version_of(names.get(name), names) != version_of(function, names):
        text = _("You have changed {name} since this explorer was shown. Run this cell again.")
        return text.format(name=name)
    used = reach([name, *names_read_by(function, names)], names)
    lapse = first_lapse([one for one in used if not maker_of(one, names)], names)
    if lapse:
        return lapse.advice
    if Staleness(used, names).again:
        return _("This explorer would use out-of-date results. Run this cell again.")
    return ""
