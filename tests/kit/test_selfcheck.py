"""Each state of the self-check, on the released cases."""

import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from environments import CHECKOUT
from IPython.core.interactiveshell import InteractiveShell

from course_lib.kit import cases, selfcheck
from course_lib.kit.calls import Namespace
from course_lib.kit.cases import Call, Exercise, Seed, Uniform
from course_lib.kit.verdict import State, judge

COMPILER = InteractiveShell.compiler_class.default()()


def names_of(code):
    names = {"np": np}
    exec(compile(code, COMPILER.cache(code), "exec"), names)
    return names


def card(name, code, assignment="losses"):
    frozen = cases.load(CHECKOUT / "release" / assignment / "checks.json")
    return selfcheck.card_for(name, names_of(code), frozen)


MSE = "def mse(reference, estimate):\n    "
RIGHT = "np.mean((reference - estimate) ** 2)"


@pytest.mark.parametrize(
    ("code", "state", "words"),
    [
        ("", "not-attempted", "Run the cell"),
        ("mse = 3", "not-attempted", "holds a value"),
        (MSE + "raise NotImplementedError()", "not-attempted", "Replace the line"),
        (MSE + f"return {RIGHT}", "right", "public cases"),
        (MSE + f"print('debug'); return {RIGHT}", "right", "public cases"),
        (MSE + "return sum(d * d for d in (reference - estimate).flat)", "mistake", "the M for"),
        (MSE + f"return {RIGHT} + 1", "wrong", "`reference` = [0.5, 7]"),
        (MSE + f"return [{RIGHT}]", "wrong", "A single number"),
        (MSE + f"return {RIGHT} * 1.0000001", "wrong", "5.66666723333"),
        (MSE + RIGHT, "wrong", "`return`"),
        (MSE + "x = 1\n    return np.sum(estimat)", "error", "Your line: return np.sum(estimat)"),
        (MSE + "return 0 if reference == estimate else 1", "error", "np.array_equal"),
        (MSE + "raise SystemExit", "error", "SystemExit"),
        (MSE + f"print({RIGHT})", "printed", "`return`"),
        ("def mse(reference): return 0", "signature", "def mse(reference, estimate):"),
        (MSE + "reference -= estimate\n    return np.mean(reference**2)", "changed", "`reference`"),
        (MSE + "import sklearn.metrics", "library", "numpy only"),
        ("from scipy.special import xlogy\n" + MSE + "return xlogy(1, 2)", "library", "scipy"),
        (MSE + f'"""scipy"""\n    return {RIGHT}', "right", "public cases"),
    ],
)  # fmt: skip
def test_states(code, state, words):
    found = card("mse", code)
    assert found.state == state
    assert words in found.text()


def test_an_entropy_in_bits_is_told_so():
    code = "def entropy(p):\n    return -sum(x * np.log2(x) for x in p if x > 0)"
    assert "bits" in card("entropy", code, "entropy").text()


def test_swapped_parameters_are_a_wrong_signature():
    code = (
        "def cross_entropy(estimate, reference):\n    return -reference @ np.log(estimate + 1e-15)"
    )
    assert card("cross_entropy", code, "entropy").state == "signature"


@pytest.mark.parametrize("dice", ["raise NotImplementedError()", "return 0.3"])
def test_it_says_which_exercise_to_fix_first(dice):
    code = f"def dice(r, e):\n    {dice}\ndef dice_loss(r, e):\n    return 1 - dice(r, e)"
    assert "It calls `dice`" in card("dice_loss", code).text()


@pytest.mark.parametrize(
    ("folder", "advice"), [("source/losses", "course release"), ("Downloads", "checks.json")]
)
def test_without_cases_it_says_where_they_come_from(tmp_path, monkeypatch, folder, advice):
    (tmp_path / folder).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / folder)
    assert advice in selfcheck.card_for("mse", {}, {}).text()


@pytest.mark.parametrize("in_a_thread", [False, True])
def test_an_endless_loop_is_stopped(in_a_thread):
    frozen = cases.load(CHECKOUT / "release/losses/checks.json")
    answers = Namespace(names_of(MSE + "while True: pass"), seconds=0.05)
    with ThreadPoolExecutor(1) as pool:
        (verdict,) = (pool.map if in_a_thread else map)(judge, [frozen["mse"]], [answers])
    assert verdict.state is State.TOO_SLOW
    assert signal.getitimer(signal.ITIMER_PROF) == (0, 0)


def test_images_and_boundaries_are_drawn_side_by_side():
    image = card("binarize", "def binarize(image, threshold): return image % 2", "tp1-images")
    line = card("update", "def update(w, x, y, eta): return w + 1", "tp2-perceptron")
    assert image.html().count("<svg") == line.html().count("<svg") == 2


def test_a_students_text_stays_text():
    assert "<b>" not in card("mse", MSE + "raise ValueError('<b>')").html()


def test_a_quiz_card_does_not_depend_on_the_key():
    right, wrong = (card("mse_by_hand", f"mse_on_paper = {n}").text() for n in (4, 5))
    assert right.replace("4", "5") == wrong


def test_check_and_ready_never_raise(tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr(selfcheck, "display", shown.append)
    monkeypatch.chdir(tmp_path)
    selfcheck.check("mse", None)
    monkeypatch.chdir(CHECKOUT / "source/losses")
    names = {"ready": selfcheck.ready, "eta": None, "np": np}
    assert eval("ready('mse', 'eta')", names) is False
    exec(MSE + f"return {RIGHT}\neta = 1", names)
    assert eval("ready('mse', 'eta')", names) is True
    for body, runs in (("-1.0", True), ("reference", False), ("reference[2]", False)):
        exec(MSE + f"return {body}", names)
        assert eval("ready('mse')", names) is runs
    states = ["unknown", "unknown", "waiting", "doubtful", "waiting", "waiting"]
    assert [one.state for one in shown] == states


RELEASED = (CHECKOUT / "release/losses/checks.json").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "states"),
    [
        (RELEASED.replace('"format":1', '"format":4'), ["old-kit", "old-kit"]),
        ('{"format": 4}', ["old-kit", "old-kit"]),
        *((text, ["unknown", "unknown", "waiting"]) for text in (
            "", "{}", "[]", "null", "[" * 10**5, RELEASED[:999], '{"format": "1"}',
            '{"format": 1, "exercises": [3]}',
            RELEASED.replace('"label"', '"lable"'),
            RELEASED.replace('"record":"Call"', '"record":"Cal"'),
            RELEASED.replace('"cases":[', '"cases":[3,'),
            RELEASED.replace('"items":[{', '"items":[3,{'),
        )),
    ],
    ids=lambda value: str(len(value)),
)  # fmt: skip
def test_newer_or_damaged_cases_give_a_card(tmp_path, monkeypatch, text, states):
    shown = []
    monkeypatch.setattr(selfcheck, "display", shown.append)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "checks.json").write_text(text, "utf-8")
    with pytest.raises(ValueError) as refusal:
        cases.load(tmp_path / "checks.json")
    assert (refusal.type is cases.NewerFormat) == ("old-kit" in states)
    selfcheck.check("mse", "dice")
    assert not selfcheck.ready("mse")
    assert [one.state for one in shown] == states


def test_a_variable_may_take_the_name_of_the_history():
    assert card("mse_by_hand", "mse_on_paper = In = 4").state == "answered"


def test_partial_credit_counts_above_a_constant():
    calls = [Call("", [n], max(n, 0), public=n == 9) for n in (9, -2, -1, 1, 2, 3, 4)]
    exercise = Exercise("f", ["n"], calls, free=2)
    shares = {
        "max(n, 0)": 1,
        "0": 0,
        "9 * (n == 9)": 0,
        "max(n, 0) * (n != 4)": 3 / 4,
        "max(n, 0) * (n != 9)": 4 / 5,
    }
    for body, share in shares.items():
        assert judge(exercise, Namespace({"f": eval(f"lambda n: {body}")})).share == share


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("2 * rng.random(500)", None),
        ("[rng.uniform(0, 2) for _ in range(500)]", None),
        ("rng.random(500)", "spread"),
        ("rng.uniform(-2, 2, 500)", "below"),
        ("2 * np.random.rand(500)", "unseeded"),
        ("2 * np.random.default_rng(5).random(500)", "unseeded"),
        ("np.full(500, rng.random())", "constant"),
    ],
)
def test_random_draws_are_judged_by_their_properties(body, kind):
    exercise = Exercise("f", ["rng"], [Call("", [Seed(5)], Uniform(500, 0, 2))])
    difference = judge(exercise, Namespace(names_of(f"f = lambda rng: {body}"))).difference
    assert (difference and difference.kind) == kind
