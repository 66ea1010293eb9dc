"""A French student's first exercise, from the kit to the feedback."""

import shutil
import sys

from courses import course_of, hand_in, page, run, scores, standings
from lab import Lab

NOTEBOOK = "release/entropy/entropy.ipynb"
ENTROPY = "def entropy(p):\n    p = p[p > 0]\n    return -np.sum(p * np.{log}(p))"
FACTS = """\
loaded_die = "faux"
rare_outcomes = "Vrai"
no_favourite = "FAUX"
more_classes = "VRAI"
exp_minus_one = "vrai"
exact_copy = False"""


def test_an_exercise_completed_in_the_french_kit_earns_its_points(tmp_path):
    course = course_of(tmp_path / "cours", "entropy", language="fr")
    run(course.root, "course", "release", "--kit", tmp_path / "kit.zip")
    shutil.unpack_archive(tmp_path / "kit.zip", tmp_path)
    machine = {"LANG": "en_US.UTF-8", "LANGUAGE": "en", "HOME": str(tmp_path)}
    with Lab(tmp_path / "kit", command=[sys.executable, "start.py"], env=machine) as lab:

        def answer(name, source):
            lab.set_source(name, source)
            lab.run(name, f"check_{name}")
            return lab.output(f"check_{name}")

        lab.open(NOTEBOOK)
        assert "Noyau" in lab.page.locator("#jp-MainMenu").inner_text()
        lab.run_all()
        assert lab.errors() == []
        assert "VOTRE CODE ICI" in lab.source("entropy")

        assert "C’est l’entropie en bits" in answer("entropy", ENTROPY.format(log="log2"))
        told = answer("entropy", "\n\n" + ENTROPY.format(log="log").replace("p * np", "p + np"))
        assert "voyez la ligne 5. Regardez les opérateurs" in told and "p * np" not in told
        assert answer("entropy", ENTROPY.format(log="log")).startswith("✓")
        by_hand = 'three_colours = {}\nrepainted = "c"'
        assert "\n1.1\n" in answer("entropy_by_hand", by_hand.format("1,1"))
        assert "\n1.03\n" in answer("entropy_by_hand", by_hand.format("1,03"))
        assert answer("entropy_by_hand", by_hand.format('"1,03"')).startswith("✓")
        answer("entropy_facts", FACTS)
        lab.save()

    (saved,) = tmp_path.glob(f"cours-fr-*/{NOTEBOOK}")
    hand_in(course, "zoe", {"entropy.ipynb": saved.read_bytes()}, "entropy")
    run(course.root, "course", "grade", "entropy")
    standing = standings(course, "entropy")["zoe"]
    done = {"test_entropy", "test_entropy_by_hand", "test_entropy_facts"}
    assert scores(standing) == {
        m.question.place[1]: m.question.maximum * (m.question.place[1] in done)
        for m in standing.marks
    }
    assert "Votre réponse" in page(course, "zoe", "entropy")
