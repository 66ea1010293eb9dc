"""An instructor's own lessons, in real kernels."""

import pytest
from site_courses import built, code, soup, write_lesson

from course_lib.cli import main
from course_lib.site import reruns

pytestmark = pytest.mark.slow


def test_a_lesson_runs_again_only_when_something_that_it_uses_changes(own, tmp_path, monkeypatch):
    def rebuilt():
        ran = "Running notebooks/01-a.ipynb" in built(own, tmp_path / "site")
        return ran, soup((tmp_path / "site/01-a.html").read_text()).select_one("pre.output").text

    cell = code("import helper\nprint(helper.WORD)")
    helper, data = own.lessons / "helper.py", own.lessons / "data/word.txt"
    helper.write_text("WORD = open('data/word.txt').read()")
    data.write_text("oak")
    write_lesson(own, "01-a", "# Trees", cell)
    assert rebuilt() == (True, "oak")
    write_lesson(own, "01-a", "# Other words", cell)
    assert rebuilt() == (False, "oak")
    data.write_text("elm")
    assert rebuilt() == (True, "elm")
    helper.write_text(helper.read_text() + ".upper()")
    assert rebuilt() == (True, "ELM")

    before = reruns._library_digest()
    (tmp_path / "packages/numpy-99.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "packages")
    assert reruns._library_digest() != before


def test_each_lesson_that_fails_is_named_and_nothing_is_written(own, monkeypatch, capsys):
    write_lesson(own, "01-raises", "# A", code("x = 1"), code("x / 0"))
    write_lesson(own, "02-hangs", code("import time; time.sleep(99)"), execution={"timeout": 1})
    write_lesson(own, "03-peeks", code(f"print(open('{own.source}/lab/solution.py').read())"))
    write_lesson(own, "04-solves", code("from course_lib.reference import losses"))
    monkeypatch.chdir(own.root)
    assert main(["site", "site"]) == 1
    raises, hangs, peeks, solves, last = capsys.readouterr().err.splitlines()
    assert raises.startswith("notebooks/01-raises.ipynb, cell 3 (x / 0) raises ZeroDivisionError")
    assert "did not end in 1 s" in hangs
    assert "not for students" in peeks
    assert "not for students" in solves
    assert last == "The site was not changed."
    assert not (own.root / "site").exists()


def test_own_widgets_meant_errors_and_stills_that_no_longer_suit(own, tmp_path):
    widget = "from ipywidgets import interact\n@interact(n=(0, 8))\ndef show(n):\n    print(n * n)"
    explorer = "from course_lib.kit.explorers.mse import explore_mse\nexplore_mse()"
    write_lesson(
        own,
        "01-a",
        code(widget),
        code("open('litter.txt', 'w')\n1 / 0", metadata={"tags": ["raises-exception"]}),
        code(explorer, metadata={"stills": [["No such button"]]}),
        "<details>\n\n1. An answer.\n\n</details>",
    )
    *_, remark, _done = built(own, tmp_path / "site")
    assert remark.endswith("its stills are left out: the explorer has no 'No such button'.")
    page = soup((tmp_path / "site/01-a.html").read_text())
    mine, ours = page.select(".still")
    assert (mine.pre.text, mine.select_one(".readout").text.strip()) == ("16", "n = 4")
    assert "references 4, 7, 5" in ours.img["alt"]
    assert "ZeroDivisionError: division by zero" in page.text
    assert "explore_mse" not in page.text
    assert not (own.lessons / "litter.txt").exists()
