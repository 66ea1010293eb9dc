"""Marking by hand, in nbgrader's formgrader, on what `course grade` wrote."""

from courses import (
    AUTOMATIC,
    cell,
    grade,
    hand_in,
    insert,
    nbgraders,
    new_cell,
    page,
    program,
    released,
    standings,
)
from lab import Lab
from playwright.sync_api import expect

from course_lib.demo.students import Simulator

RUN = "window.ran=1"
HOSTILE = (
    f"<script>{RUN}</script> <img src=x onerror='{RUN}'> [link](javascript:{RUN}) "
    f"[a](java&#115;cript:{RUN}) [b](attachment:javascript:{RUN}) [c]\n\n[c]: javascript:{RUN}\n\n"
    f"![lost](attachment:lost.png)\n\n```mermaid\n<img src=x onerror='{RUN}'>\n```"
)
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4"
    "2mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def test_a_mark_given_in_the_formgrader_survives_and_reaches_the_feedback(tmp_path):
    course = released(tmp_path / "course", "losses")
    notebook = Simulator(course, "losses").notebook({"proof_total": HOSTILE})
    active = {"text/html": f"<script>{RUN}</script>", "application/javascript": RUN}
    shown = [{"output_type": "display_data", "data": d} for d in (active, {"image/png": PIXEL})]
    cell(notebook, "pace-experiment")["outputs"] = shown
    insert(notebook, "setup", f"display({active!r}, raw=True)", new_cell(HOSTILE, "raw"))
    hand_in(course, "ada", notebook)
    grade(course, "losses")
    with nbgraders(course) as gradebook:
        submission = gradebook.find_submission_notebook("losses", "losses", "ada").id

    with Lab(course.root, command=[program("course"), "lab"], patience=120) as lab:
        browser = lab.page
        lab.open()
        browser.goto(f"{lab.url}/formgrader/submissions/{submission}/")
        browser.wait_for_function("window.formgrader?.grades.loaded && formgrader.comments.loaded")
        expect(browser.locator("#test_mse")).to_have_attribute("placeholder", "2")
        assert "A numerical example is not a proof" in browser.inner_text("body")
        assert browser.locator(f"img[src*='{PIXEL[:40]}']").count() == 1
        assert browser.locator("#notebook a[href^='javascript']").count() == 0
        for field, text in (("#proof_range", "0.5"), ("#proof_range-comment", "Why positive?")):
            with browser.expect_response(lambda response: response.request.method == "PUT"):
                browser.fill(field, text)
                browser.press(field, "Tab")
        assert browser.evaluate("window.ran") is None
        browser.locator("#proof_range").scroll_into_view_if_needed()
        browser.screenshot(path=tmp_path / "formgrader.png")

        browser.goto(f"{lab.url}/formgrader/manage_submissions/losses")
        with browser.expect_response("**/autograde") as regrade:
            browser.locator("td.autograde a").click()
        assert regrade.value.json()["success"], regrade.value.json()

    grade(course, "losses", force=True)
    standing = standings(course)["ada"]
    assert (standing.total, standing.awaiting) == (AUTOMATIC + 0.5, ["why_dice", "proof_total"])
    assert "Why positive?" in page(course, "ada")
