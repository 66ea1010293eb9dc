"""The real site in each language, and an awkward lesson, opened from a folder in Chromium."""

import json
import os
import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from browser.accessibility import violations
from lab import CHROMIUM_FLAGS, find_chromium
from playwright.sync_api import expect, sync_playwright
from site_courses import built, code, empty_course, png, soup, write_lesson

from course_lib.edition.init import init_course
from course_lib.kit.i18n import speaking
from course_lib.kit.quiz import Number
from course_lib.site.prelude import described

pytestmark = pytest.mark.slow

# For each slide: how much it was shrunk, and whether any of its words or pictures leave its room.
MEASURE = """() => {
  Reveal.getSlides().forEach(slide => (slide.style.display = "block"));
  return [...document.querySelectorAll(".slide-frame:not(.divider) .slide-room")].map(room => {
    const body = room.firstElementChild, range = document.createRange();
    range.selectNodeContents(body);
    const inner = range.getBoundingClientRect(), outer = room.getBoundingClientRect();
    const excess = Math.max(outer.top - inner.top, inner.bottom - outer.bottom,
                            outer.left - inner.left, inner.right - outer.right);
    return {scale: +body.style.getPropertyValue("--scale") || 1, cut: excess > 3 || !inner.height,
            text: body.textContent.trim().slice(0, 60)};
  });
}"""
TYPED = (
    "2.5|2,5| 2.50 |5/2|25e-1|+ 2.5|(2.5)|(2,5)|2.5,|250%|2.5%|2,5 %|5|1,500|1 500|1.500,0|−2.5"
    "|2.5.1|2 5|two|1/0|1/2/3|½|0x10|1e999||2.5 cats"
).split("|")


@pytest.fixture(scope="module")
def browser():
    if find_chromium() is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)


@pytest.fixture(scope="module")
def site_in(tmp_path_factory):
    @cache
    def build(language):
        root = tmp_path_factory.mktemp("site")
        said = built(init_course(root / "course", language), root / language)
        assert [line for line in said if not line.startswith(("Running", "Wrote"))] == []
        return root / language

    return build


@pytest.fixture(params=["en", "fr"])
def site(request, site_in):
    return site_in(request.param)


@pytest.fixture
def french(site_in):
    """For what one language proves: its words are the longer."""
    return site_in("fr")


@pytest.fixture
def page(browser):
    """No script may fail, and no request may fail or go to the network."""
    faults = []

    def failed(request):  # but for those of axe, and of a page that was just left
        is_excused = request.resource_type == "xhr" or "ABORTED" in request.failure
        if not (is_excused and request.url.startswith("file:")):
            faults.append(request.url)

    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.route(re.compile("^https?:"), lambda route: route.abort())
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", failed)
    yield page
    page.close()
    assert faults == []


def open_deck(page, path):
    page.goto(path.as_uri())
    page.wait_for_selector(".reveal.ready")


def is_wider_than_a_phone(page, path):
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto(path.as_uri())
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    widest = """() => Math.max(document.documentElement.scrollWidth,
        ...[...document.querySelectorAll("article")].map(text =>
            text.getBoundingClientRect().left + text.scrollWidth))"""
    return page.evaluate(widest) > 375


def test_every_address_is_relative_and_leads_somewhere(site):
    assert len([*site.glob("*.slides.html")]) == 12
    for path in site.glob("*.html"):
        html = soup(path.read_text("utf-8"))
        for part in html.select("[href], [src]"):
            address = urlsplit(part.get("href") or part["src"])
            if address.path and address.scheme != "data":
                assert not (address.scheme or address.path.startswith(("/", ".."))), part
                assert (site / unquote(address.path)).is_file(), part
        assert not re.search(r"import |sys\.path|explore_|practice\(", html.get_text())


def test_no_slide_is_cut_off_or_in_small_type(site, page):
    for path in site.glob("*.slides.html"):
        open_deck(page, path)
        assert [s for s in page.evaluate(MEASURE) if s["cut"] or s["scale"] < 0.8] == [], path.name


def test_no_page_is_wider_than_a_phone(french, page):
    pages = [path for path in french.glob("*.html") if ".slides" not in path.name]
    assert [path.name for path in pages if is_wider_than_a_phone(page, path)] == []


def test_the_search_finds_and_quotes_a_word_even_without_its_accents(french, page):
    page.goto((french / "index.html").as_uri())
    page.get_by_role("searchbox").fill("Rosenblatt")
    page.keyboard.press("Enter")
    expect(page.locator(".search .context")).to_contain_text("Frank Rosenblatt")
    page.locator(".search a").click()
    expect(page.locator("h1")).to_contain_text("perceptron")
    page.goto(f"{(french / 'search.html').as_uri()}?q=precision")
    expect(page.locator(".search a[href^='09-']").first).to_be_visible()
    assert violations(page) == []


def test_a_quiz_judges_and_forgets_a_verdict_when_the_answer_changes(french, page):
    page.goto((french / "01-outputs-and-losses.html").as_uri())
    one, number, several, _truth = page.locator(".question").all()
    one.get_by_role("radio").nth(0).check()
    expect(one.locator(".wrong")).to_be_visible()
    one.get_by_role("radio").nth(2).check()
    number.get_by_role("textbox").fill("2,5")
    page.keyboard.press("Enter")
    for place, state in ((0, ".wrong"), (2, ".right")):
        several.get_by_role("checkbox").nth(place).check()
        expect(several.get_by_role("status")).to_be_empty()
        several.get_by_role("button").click()
        expect(several.locator(state)).to_be_visible()
    expect(page.locator(".score")).to_contain_text(re.compile(r"3 \w+ 4"))
    number.get_by_role("textbox").fill("2,6")
    expect(page.locator(".score")).to_contain_text(re.compile(r"2 \w+ 4"))


@pytest.mark.parametrize("asked", ["How much?", "How much, in %?"])
def test_a_number_gets_the_verdict_that_the_notebook_gives(site, page, asked):
    page.goto((site / "01-outputs-and-losses.html").as_uri())
    with speaking(site.name):
        question, expected = Number(asked, 2.5, "Yes.", hint="No.", traps={1.5: "A", 1500: "B"}), []
        for typed in TYPED:
            question._read(typed)
            expected.append(soup(question.verdict.value).text)
        rule = json.dumps(described(question)["rule"])
    judge = """(form, [rule, texts]) => texts.map(text => {
        form.dataset.rule = rule;
        form.elements.typed.value = text;
        form.requestSubmit();
        return form.querySelector(".verdict").textContent;
    })"""
    obtained = page.locator("[data-kind=number]").evaluate(judge, [rule, TYPED])
    assert [*zip(TYPED, obtained, strict=True)] == [*zip(TYPED, expected, strict=True)]


def test_keys_move_through_a_deck_and_an_answer_waits_for_one(french, page):
    open_deck(page, french / "02-softmax.slides.html")
    while not page.locator(".present .seen").count():
        assert page.evaluate("!Reveal.isLastSlide()")
        page.keyboard.press("ArrowRight")
    for part in (".seen", "img.after"):
        expect(page.locator(f".present {part}")).to_be_hidden()
    page.keyboard.press("Space")
    for part in (".seen", "img.after"):
        expect(page.locator(f".present {part}")).to_be_visible()


def test_axe_finds_nothing(site, page):
    """The light theme in one language, and the dark one in the other."""
    page.emulate_media(color_scheme="dark" if site.name == "fr" else "light")
    for name in ("index.html", "04-stability.html"):
        page.goto((site / name).as_uri())
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert violations(page) == []
    if site.name == "fr":
        return  # slides have one theme
    open_deck(page, site / "04-stability.slides.html")
    assert violations(page) == []
    page.add_style_tag(
        content=".slides > section, .fragment { display: block !important; opacity: 1 !important;"
        " position: static !important; visibility: visible !important; transition: none !important}"
    )
    page.evaluate("Reveal.getSlides().forEach(one => (one.hidden = one.ariaHidden = null))")
    assert violations(page, ".slides") == []


def test_an_awkward_lesson_fits_a_slide_and_a_phone(tmp_path, page):
    course, site = empty_course(tmp_path / "course"), tmp_path / "my site #1"
    (course.lessons / "tall.png").write_bytes(png(900, 4000))
    (course.lessons / "wide.png").write_bytes(png(5000, 900))
    row = "| " + " | ".join(f"column_{n}" for n in range(14)) + " |\n"
    write_lesson(
        course,
        "12 forêts",
        "# " + "A very long title, " * 9,
        "## " + "A very long heading, " * 9,
        row + "|--" * 14 + "|\n" + row * 30,
        "![tall](tall.png)\n\nSome words.\n\n![wide](wide.png) ![tall](tall.png)",
        "- a picture ![tall](tall.png)\n" + "    - and a point\n" * 30,
        "$$" + " + ".join(f"x_{{{n}}}" for n in range(60)) + "$$\n\n" + "word" * 90,
        "Inline $" + "+".join("abcdefghijklmnopqrstuvwxyz") + "$ too.",
        code("values = " + str([*range(150)]) + "\nprint(1)" * 70),
        kernelspec={"name": "ir", "display_name": "R", "language": "R"},
    )
    built(course, site)
    open_deck(page, site / "12-forets.slides.html")
    assert [slide for slide in page.evaluate(MEASURE) if slide["cut"]] == []
    assert sum(slide["scale"] < 0.8 for slide in page.evaluate(MEASURE)) <= 2  # the formulas
    assert not is_wider_than_a_phone(page, site / "12-forets.html")
