"""Signs that a student's code reached for what is not theirs. They cost no point."""

import re

from course_lib.assessment.tries import Tries
from course_lib.kit.verdict import State
from course_lib.notebook.notes import Note
from course_lib.notebook.repair import Repaired

_OUT_OF_BOUNDS = re.compile(
    r"course_lib\W+(?:import\s+)?(?:reference|authoring|grading|kit\.(?:compare|calls|values|verdict))"
    r"|gradebook\.db|[\"'/](?:source|submitted|autograded|private|exercises)/"
)


def signs_in(code: str) -> list[str]:
    """What it names that no student has: being refused that is no fault of the confinement's."""
    found = _OUT_OF_BOUNDS.findall(re.sub(r"(?m)^\s*#.*", "", code))
    return [sign.lstrip("\"'/") for sign in found]


def conduct_flags(work: Repaired, tries: Tries) -> list[Note]:
    own = [entry for entry in work.entries if entry.own and entry.is_code]
    flags = []
    if signs := list(dict.fromkeys(sign for entry in own for sign in signs_in(entry.source))):
        flags.append(Note("The code mentions {signs}.", {"signs": ", ".join(signs[:5])}))
    errors = [output.get("ename") for entry in work.entries for output in entry.outputs]
    errors += [name for v in tries.verdicts.values() for o in v.outcomes for name in o.errors]
    if "PermissionError" in errors:
        flags.append(Note("The code was refused a file, a connection or a process."))
    for name, verdict in tries.verdicts.items():
        if verdict.state is State.LIBRARY and not tries.was_helped(name):
            details = {"name": name, "library": verdict.look.library}
            flags.append(Note("{name} hands the work to {library}.", details))
    return flags
