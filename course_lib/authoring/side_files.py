"""The files beside an assignment that students get: those that it needs, and no others."""

import re
from pathlib import Path

from course_lib.assessment.assignment import students_own
from course_lib.authoring.source import Source
from course_lib.files import files_in
from course_lib.notebook.markers import stub, without_secrets
from course_lib.notebook.naming import files_named, files_written


def handed_out(source: Source) -> dict[str, Path]:
    """All of `data/`, and what students can see is used. Any other file may be a secret."""
    shown = [(s, without_secrets(stub(s) if s.is_answer else s.released)) for s in source.slots]
    code, texts = ([text for slot, text in shown if slot.is_code is kind] for kind in (True, False))
    named = files_named(code, texts, source.folder)
    answers = (slot.released for slot in source.slots if slot.is_answer and slot.is_code)
    words = {word.rstrip(".") for word in re.findall(r"[\w./-]+", "\n".join(code + texts))}
    named |= {
        path
        for path in files_named(answers, (), source.folder)
        if not words.isdisjoint([path.name, f"{path.parent.name}/{path.name}"])
    }
    named -= files_written(source.code, source.folder)
    own = students_own(source.course, source.assignment)
    return {
        name: path
        for name, path in files_in(source.folder).items()
        if name.startswith("data/") or name in own or (path in named and path.suffix != ".ipynb")
    }
