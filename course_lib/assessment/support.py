"""What an answer rests on outside its cell. A mark by hand was given to that too."""

import re
from pathlib import PurePosixPath

from course_lib.assessment.beside import WRITINGS
from course_lib.files import Files, digest
from course_lib.notebook.borrowing import needs, touched_by
from course_lib.notebook.repair import Entry, Repaired
from course_lib.notebook.statements import statements


def support_digest(work: Repaired, answer: Entry, beside: Files) -> str:
    """For code, the student's other code that it uses; for a text, any document; files named."""
    code = [e for e in work.entries if e.own and e.is_code and e is not answer]
    others = [statement for entry in code for statement in statements(entry.source)]
    own = statements(answer.source) if answer.is_code else ()
    defined = {name for statement in own for name in statement.sets}
    used = needs({name for statement in own for name in statement.reads} - defined, others)
    sources = [statement.source for statement in others if touched_by(statement) & used]
    words = set(re.findall(r"[\w-]+", "\n".join([answer.source, *sources]))) if beside else set()
    files = {
        name: path
        for name, path in beside.items()
        if name not in work.skeleton.files
        and (
            PurePosixPath(name).stem in words
            or not answer.is_code
            and path.suffix.lower() in WRITINGS
        )
    }
    return digest(files, *sources)
