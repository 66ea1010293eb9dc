"""A simulated class is marked in Chromium: by keyboard, by mouse, offline, and against accidents."""

import csv
import json
import zipfile

import pytest
from courses import AUTOMATIC, UNCONFINED, copy_of, grade, hand_in, mark_of, run, standings
from marking_class import ANSWERS, HOSTILE, graded_class, marks, work_of
from marking_page import Server, Tab, browser

from course_lib.demo.moodle_site import moodle_download


@pytest.fixture(scope="module")
def context():
    with browser() as context:
        yield context


@pytest.fixture(scope="module")
def graded(template, simulator, tmp_path_factory):
    return graded_class(template, simulator, tmp_path_factory.mktemp("marking") / "course")


@pytest.fixture
def course(graded, context, tmp_path):
    yield copy_of(graded, tmp_path / "course")
    for page in context.pages:
        page.close()


def test_from_moodles_zip_to_its_sheet_with_an_assistant(template, simulator, context, tmp_path):
    course = copy_of(template, tmp_path / "course")
    proofs = {"ada": "It is positive.", "cy": "For example, 0.3 is in the range."}
    people = [
        (
            id.replace("-", " ").title(),
            f"{id}@example.org",
            "losses.ipynb",
            json.dumps(
                work_of(
                    simulator,
                    why,
                    **(
                        {"proof_range": proofs[first]}
                        if (first := id.split("-")[0]) in proofs
                        else {}
                    ),
                )
            ).encode(),
        )
        for id, why in ANSWERS.items()
    ]
    archive, sheet = moodle_download(course.root, people, "en")
    run(course.root, "course", "collect", "losses", archive, "--worksheet", sheet)
    run(course.root, "course", "grade", "losses", *UNCONFINED)

    keys = {
        "background, 752": ["1", "Enter"],
        "only the overlap": ["w"],
        "ignores them": ["f"],
        "silly": ["3", "0"],
    }
    with Server(course) as server:
        tab = Tab(context, server.url)
        tab.expect("queue", "19 in the queue")
        for done in range(4):
            text = " ".join(tab.text().split())
            tab.press(*next(pressed for words, pressed in keys.items() if words in text))
            if done == 1:
                tab.press("i")
                tab.page.get_by_label("Points").first.fill("0,25")
                tab.page.get_by_label("Points").nth(1).fill("3/4")
                tab.page.get_by_label("Comment").nth(1).fill("The background is the cause.")
                tab.page.keyboard.press("Enter")
                tab.expect("items", "The background is the cause.")
        tab.expect("answer", "This question is done.")
        tab.go_to("silly")
        tab.press("m")
        tab.type("0,1")
        tab.press("Escape", "c")
        tab.type("=Why silly?")
        tab.press("Enter")
        tab.saved()

        run(course.root, "course", "mark", "losses", "--pack", "Ana", "--out", tmp_path / "packs")
        offline = context.browser.new_context(offline=True)
        pack = Tab(offline, (tmp_path / "packs/losses-Ana.html").as_uri())
        for done in range(3):
            text = pack.text()
            pack.press("q" if "It is positive." in text else "0" if "For example" in text else "f")
            if done == 0:
                pack.page.reload()
                pack.wait()
        pack.press("Enter", "f")
        pack.expect("answer", "You have marked everything.")
        with pack.page.expect_download() as saved:
            pack.press("v")
        saved.value.save_as(returned := tmp_path / saved.value.suggested_filename)
        assert returned.stat().st_size < 2000 and pack.errors == []
        assert "14 taken" in run(course.root, "course", "mark", "losses", "--merge", returned)

        tab.page.reload()
        tab.expect("queue", "The queue is empty")
        assert tab.errors == [] and all(url.startswith(server.origin) for url in tab.requests)

    options = "--worksheet", sheet, "--out", "marks.csv", "--feedback", "feedback.zip"
    run(course.root, "course", "export", "losses", *options)
    with (course.root / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["Full name"].split()[0]: row for row in csv.DictReader(file)}
    by_hand = {"Ada": 1.75, "Bob": 2.25, "Cy": 1.75, "Di": 3, "Eve": 2, "Flo": 2, "Gus": 2.1}
    assert {
        name: float(row["Grade"]) / float(row["Maximum grade"]) * 20 for name, row in rows.items()
    } == pytest.approx({name: AUTOMATIC + points for name, points in by_hand.items()})
    with zipfile.ZipFile(course.root / "feedback.zip") as pages:
        feedback = {name.split()[0]: pages.read(name).decode() for name in pages.namelist()}
    for told in (feedback, {name: row["Feedback comments"] for name, row in rows.items()}):
        assert {name for name in told if "The background is the cause." in told[name]} == {
            "Ada",
            "Bob",
            "Di",
        }
        assert "=Why silly?" in told["Gus"] and "Quoting the scores" in told["Gus"]


def test_the_mouse_undo_names_slips_and_a_key_held_down(course, context):
    with Server(course) as server:
        tab = Tab(context, server.url)
        tab.go_to("silly")
        assert "grissom" not in tab.page.content()
        tab.press("n")
        tab.expect("names", "gus-grissom")
        tab.page.locator("#items button").nth(1).click()
        tab.press("m")
        tab.type("05")
        tab.press("Enter")
        tab.expect("alerts", "“05” is not a mark")
        tab.page.locator("#points").fill("")
        tab.page.locator("#comment").click()
        tab.type("Typed, then clicked away.")
        tab.page.get_by_role("button", name="Full marks").click()
        tab.saved()
        assert marks(course)["gus"] == 1
        assert standings(course)["gus-grissom"].marks[5].comment == "Typed, then clicked away."
        for _ in range(3):
            tab.page.keyboard.down("0")
        tab.page.keyboard.up("0")
        tab.saved()
        assert [*marks(course).values()].count(None) in (2, 3)
        tab.press("u")
        tab.press("u")
        tab.expect("answer", "silly")
        tab.saved()
        assert [*marks(course).values()].count(None) == 5 and tab.errors == []


def test_no_slip_of_the_hand_changes_a_mark_or_loses_a_comment(course, simulator, context):
    with Server(course) as server:
        tab = Tab(context, server.url)
        tab.go_to("silly")
        tab.press("m")
        tab.type("0,75")
        tab.press("Escape", "3")
        tab.expect("score", "0.75 / 1")
        tab.press("c")
        tab.type("Left in its box.")
        tab.page.reload()
        tab.wait()
        tab.saved()
        assert mark_of(standings(course)["gus-grissom"], "why_dice").comment == "Left in its box."

        tab.press("i")
        tab.type("A fault.")
        tab.page.get_by_label("Points").last.fill("-0,25")
        tab.page.keyboard.press("Enter")
        tab.go_to("only the overlap")
        tab.press("4")
        tab.page.get_by_role("button", name="Full, less").dblclick(delay=60)
        tab.saved()
        assert [marks(course)[name] for name in ("cy", "di", "ada")] == [0.75, None, None]

        tab.go_to("ignores them")
        tab.press("c")
        tab.type("For Di.")
        hand_in(course, "di-prima", work_of(simulator, "Rewritten."))
        grade(course)
        tab.page.evaluate("dispatchEvent(new Event('focus'))")
        tab.expect("alerts", "You had typed: For Di.")
        tab.expect("answer", "Press Enter")


def test_removing_an_item_can_be_undone(course, context):
    with Server(course) as server:
        tab = Tab(context, server.url)
        tab.go_to("silly")
        tab.press("f", "i")
        tab.page.get_by_role("button", name="Remove").first.click()
        tab.page.get_by_role("button", name="Apply").click()
        tab.saved()
        assert marks(course)["gus"] == 0.5
        tab.press("u")
        tab.expect("items", "Nearly all pixels")
        tab.saved()
        assert marks(course)["gus"] == 1 and tab.text("alerts") == ""


def test_a_killed_server_loses_no_mark_even_through_a_reload(course, context):
    with Server(course) as server:
        tab = Tab(context, server.url)
        tab.go_to("silly")
        server.process.kill()
        server.process.wait()
        tab.press("1", "2")
        tab.expect("saved", "2 changes kept in this browser")
        tab.page.close()
    with Server(course) as again:
        assert again.url == server.url
        tab = Tab(context, again.url)
        tab.saved()
        assert marks(course)["gus"] == 1
        tab.go_to("only the overlap")
        again.process.kill()
        again.process.wait()
        tab.press("2")
    with Server(course):
        tab.saved()
    assert marks(course)["cy"] == 0.5


def test_a_second_tab_and_a_regrade_put_no_mark_where_it_was_not_meant(course, simulator, context):
    with Server(course) as server:
        one, other = Tab(context, server.url), Tab(context, server.url)
        one.go_to("silly")
        other.go_to("silly")
        one.press("1")
        one.saved()
        other.press("f")
        other.expect("alerts", "marked elsewhere")
        other.expect("score", "0.5 / 1")
        other.expect("answer", "silly")

        hand_in(course, "gus-grissom", work_of(simulator, "Accuracy is fooled."))
        grade(course)
        one.press("c")
        one.type("My comment")
        one.press("Enter")
        one.expect("alerts", "has changed since the page showed it. You had typed: My comment")
        assert marks(course)["gus"] is None
        one.go_to("Changed since instructor gave it 0.5")
        one.page.wait_for_timeout(500)
        one.press("k")
        one.saved()
        assert marks(course)["gus"] == 0.5


def test_a_doubt_a_flag_and_an_automatic_mark_are_settled_there(course, context):
    with Server(course) as server:
        tab = Tab(context, server.url)
        tab.page.get_by_role("button", name="Question 1").click()
        tab.expect("answer", "cannot be read")
        tab.press("f")
        tab.page.get_by_role("button", name="Flags").click()
        tab.expect("answer", "mentions course_lib.reference")
        tab.expect("notebook", "note = ")
        tab.press("Enter", "ArrowLeft")
        tab.page.get_by_role("button", name="mse: 2 / 2").click()
        tab.expect("answer", "def mse")
        tab.press("0")
        tab.saved()
        assert marks(course, "mse_by_hand")["gus"] == 1
        assert {name for name, points in marks(course, "mse").items() if points != 2} == {"flo"}


def test_a_students_text_runs_nothing_and_fetches_nothing(course, simulator, context, tmp_path):
    hand_in(course, "x", work_of(simulator, "\n\n".join([*HOSTILE, "</script><!--", "END"])))
    grade(course)
    run(
        course.root,
        "course",
        "mark",
        "losses",
        "--pack",
        "</title><b>",
        "--out",
        tmp_path / "packs",
    )
    (pack,) = (tmp_path / "packs").iterdir()
    with Server(course) as server:
        for url in (server.url, pack.as_uri()):
            tab, dialogs = Tab(context, url), []
            tab.page.on("dialog", dialogs.append)
            tab.go_to("END")
            assert "<script>alert(1)</script>" in tab.text()
            assert [one for one in tab.requests if not one.startswith((server.origin, url))] == []
            assert tab.errors == dialogs == []
