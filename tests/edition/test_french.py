"""The French edition is whole, and marks as the English one does."""

import re
import shutil

import pytest
from courses import course_of, grade, hand_in, page, scores, standings

from course_lib.authoring.recorder import Recorder
from course_lib.authoring.release import release
from course_lib.demo.students import Simulator
from course_lib.edition.catalogues import course_catalogues, library_catalogue, orphans
from course_lib.edition.original import ORIGINAL
from course_lib.folder import Course

CATALOGUES = [*course_catalogues(), library_catalogue()]


@pytest.mark.parametrize("catalogue", CATALOGUES, ids=lambda catalogue: catalogue.path.stem)
def test_no_entry_is_missing_stale_or_unfaithful(catalogue):
    assert list(catalogue.problems()) == []


def test_every_catalogue_has_its_notebook():
    assert orphans(CATALOGUES) == []


def test_notebooks_call_each_control_what_its_explorer_does():
    labels = {
        entry.id: entry.string
        for entry in library_catalogue().read()
        if any("explorers/" in place for place in entry.auto_comments)
    }
    mentions = [
        (labels[name], entry.string)
        for catalogue in course_catalogues()
        for entry in catalogue.read()
        for name in re.findall(r"(?<!\*)\*([A-Z][^*]*)\*(?!\*)", entry.id)
        if name in labels
    ]
    assert mentions
    assert [(label, text) for label, text in mentions if label not in text] == []


def graded_class(course, assignment):
    release(course, [], lambda line: None)
    simulator = Simulator(course, assignment)
    for number in range(8):
        hand_in(course, f"student-{number}", simulator.hand_in(number), assignment)
    hand_in(course, "blank", simulator.notebook(dict.fromkeys(simulator.slots)), assignment)
    grade(course, assignment)
    return {
        student: (scores(standing), standing.awaiting, [m.evidence.mistake for m in standing.marks])
        for student, standing in standings(course, assignment).items()
    }


@pytest.mark.slow
@pytest.mark.parametrize("assignment", Course(ORIGINAL).assignments())
def test_both_editions_pass_their_check_and_give_the_same_marks(assignment, tmp_path, monkeypatch):
    monkeypatch.setattr(Recorder, "_run", lambda *_: "")  # no mark rests on its minutes of work
    english = course_of(tmp_path / "en", assignment)
    french = course_of(tmp_path / "fr", assignment, language="fr")
    expected = graded_class(english, assignment)
    french.private.mkdir()
    shutil.copy(english.private / "seed", french.private)

    assert graded_class(french, assignment) == expected
    assert any(any(mistakes) for _, _, mistakes in expected.values())
    assert "Your answer" in page(english, "student-0", assignment)
    assert "Votre réponse" in page(french, "student-0", assignment)
