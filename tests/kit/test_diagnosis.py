"""What a wrong answer is told, and what it earns."""

import dataclasses

import pytest
from diagnoses import answers, diagnosed, frozen, plain_task, verdict_on

from course_lib.authoring.freeze import public_part
from course_lib.kit.cases import Call, Raises
from course_lib.kit.i18n import speaking
from course_lib.kit.selfcheck import card_for
from course_lib.kit.verdict import State

MSE = "def mse(reference, estimate):\n    "
SQUARES = "(reference - estimate) ** 2"
DICE = "def dice(r, e):\n    "


def exercise(code, listed=True):
    name = code.split("(")[0].split()[-1]
    homes = (
        "losses",
        "entropy",
        "tp1-images",
        "tp2-perceptron",
        "tp5-evaluation",
        "tp6-clustering",
    )
    found = next(frozen(home)[name] for home in homes if name in frozen(home))
    return found if listed else dataclasses.replace(found, mistakes=[])


def self_check(code, name="mse", names=None):
    public = public_part(frozen("losses"))
    own = answers(public[name], code).names
    own.update(names or {})
    return card_for(name, own, public)


@pytest.mark.parametrize(
    ("code", "share", "rule"),
    [
        (DICE + "return (2 * (r * e).sum() + 1e-6) / (r.sum() + e.sum() + 1e-6)", 0.75, "guard"),
        (DICE + "t = 10**-7\n    return (2 * (r * e).sum() + t) / (r.sum() + e.sum() + t)", 0.75, "guard"),
        ("def cross_entropy(r, e, eps=1e-7):\n    return -r @ np.log(e + eps)", 0.75, "guard"),
        ("def cross_entropy(r, e):\n    return -r @ np.log(e + np.finfo(np.float32).eps)", 0.75, "guard"),
        ("def entropy(p):\n    i = h = 0\n    while i < len(p):\n        h -= p[i] * np.log(p[i] + 1e-6)\n        i += 1\n    return h", 0.75, "guard"),
        (MSE + f"return np.mean({SQUARES}) + 1e-5", 0.5, "one-edit"),
        (MSE + f"return np.sum({SQUARES}) / (reference.size - 1)", 0.5, "one-edit"),
        (MSE + "return np.mean((reference + estimate) ** 2)", 0.5, "one-edit"),
        (MSE + "return np.mean((reference - reference) ** 2)", 0.5, "one-edit"),
        (MSE + f"return np.mean({SQUARES}) * 3 * 5 * 7 * 11 * 13 * 17", 0.5, "relation"),
        (MSE + "return np.sum((reference + estimate) ** 2)", 0.25, "two-edits"),
        (MSE + "return np.sum((reference + estimate) ** 3)", 0, "cases"),
        (MSE + "return np.sin(reference).max() * len(estimate)", 0, "cases"),
        ("def nll_loss(label, logs):\n    return logs[label]", 0.5, "one-edit"),
        ("def lit_per_row(binary):\n    return binary.sum()", 0.5, "one-edit"),
    ],
)  # fmt: skip
def test_a_slip_that_nobody_listed_earns_its_share(code, share, rule):
    found = diagnosed(exercise(code, listed=False), code)
    assert (found.share, found.rule) == (share, rule)


@pytest.mark.parametrize(
    "code",
    [
        *(f"def nll_loss(label, logs):\n    {body}" for body in (
            "pass", "return 0", "return logs", "return label", "return -label", "return logs[0]",
            "x = 3\n    return x", "print('hello')", "return np.sum(logs) * 0",
        )),
        "def lit_per_row(binary):\n    return binary",
        "def lit_per_row(binary):\n    return np.zeros(len(binary))",
        "def dice_loss(reference, estimate):\n    return 1",
        "def predict(w, x):\n    return -1",
        "def lit_per_row(binary):\n    return np.array([1, 2, 3, 4, 5, 6, 7, 8, 9]).sum(axis=0)",
        MSE + "return reference ^ 2",
    ],
)  # fmt: skip
def test_nonsense_and_constants_earn_nothing_however_short_the_solution(code):
    assert diagnosed(exercise(code), code).share == 0


def test_the_cases_keep_a_larger_share():
    code = DICE + "return 2 * (r * e).sum() / (r.sum() + e.sum())"
    unlisted = exercise(code, listed=False)
    assert diagnosed(unlisted, code).share == verdict_on(unlisted, code).share > 0.5


@pytest.mark.parametrize(
    ("credit", "share", "rule"), [(0.9, 0.9, "mistake"), (0.1, 0.5, "one-edit")]
)
def test_a_known_mistake_earns_at_least_its_credit(credit, share, rule):
    code = MSE + f"return np.sum({SQUARES})"
    mse = exercise(code)
    changed = [dataclasses.replace(mistake, credit=credit) for mistake in mse.mistakes]
    found = diagnosed(dataclasses.replace(mse, mistakes=changed), code)
    assert (found.share, found.rule, found.mistakes[0].name) == (share, rule, "sum_of_squares")


@pytest.mark.parametrize(
    ("code", "names"),
    [
        (MSE + "return np.sum(np.abs(reference - estimate))", {"sum_of_squares", "mean_absolute_error"}),
        ("def softmax(z):\n    return 100 * np.exp(-z) / np.exp(-z).sum()", {"percentages", "reversed_order"}),
        (DICE + "t = r.sum() + e.sum()\n    return (r * e).sum() / t if t else 0", {"no_factor_two", "empty_masks_score_zero"}),
    ],
)  # fmt: skip
def test_two_known_mistakes_at_once_get_both_hints(code, names):
    found = diagnosed(exercise(code), code)
    assert {mistake.name for mistake in found.mistakes} == names
    shown = self_check(code, exercise(code).name)
    assert shown.state == "mistake" and all(m.hint in shown.text() for m in found.mistakes)


def test_a_message_printed_in_place_of_an_exception_is_that_mistake():
    code = "def binarize(a, t):\n    return (a > t) * 1 if 0 <= t <= 255 else print('no')"
    assert diagnosed(exercise(code), code).mistakes[0].name == "returns_without_raising"


@pytest.mark.parametrize("body", ["0", "np.inf * x", "np.nan * x", "{x}", "-x"])
def test_results_that_fit_any_relation_earn_by_none(body):
    def double(x):
        return 2 * x

    found = diagnosed(plain_task(double, [1], [3], [-4], [7]), f"def double(x):\n    return {body}")
    assert found.share == 0 and (body == "-x" or not (found.pattern and found.pattern.is_simple))
    assert body != "{x}" or "same value" not in found.pattern.text()


@pytest.mark.parametrize(
    ("body", "share"),
    [("type(x).__name__", 0), ("x * 3 + x", 0), ("sorted(str(x))[0]", 0), ("len(x) - 1", 0.5)],
)
def test_nonsense_is_not_simply_replaced_by_a_short_solution(body, share):
    def size(x):
        return len(x)

    task = plain_task(size, [[1, 2]], ["abc"], [(4, 5, 6, 7)], [[0] * 6])
    assert diagnosed(task, f"def size(x):\n    return {body}").share == share


def test_given_code_that_passes_a_case_is_still_a_blank():
    def mean(xs):
        return sum(xs) / len(xs) if xs else 0

    task = plain_task(mean, [[]], [[1, 2]], [[4]], [[3, 9]])
    blank = "def mean(xs):\n if not xs: return 0\n raise NotImplementedError()\n return sum(xs) / len(xs)"
    assert verdict_on(task, blank).state is State.NOT_ATTEMPTED
    assert diagnosed(task, blank).share == 0
    assert "is not empty" in diagnosed(task, "def mean(xs):\n return len(xs) ** 7").pattern.text()


def test_one_slip_is_not_called_two_mistakes():
    code = MSE + "return np.sum(reference - estimate) ** 2 / reference.size"
    assert len(diagnosed(exercise(code), code).mistakes) < 2


@pytest.mark.parametrize(
    ("code", "words", "is_simple"),
    [
        (MSE + f"return 100 * np.mean({SQUARES})", "always 100 times too large", True),
        (MSE + f"return np.mean({SQUARES}) - 0.25", "too small by 0.25", True),
        (MSE + f"return np.sum({SQUARES})", "multiplied by `np.size(reference)`", True),
        (MSE + f"return np.mean({SQUARES}) ** 0.5", "square root", True),
        (MSE + f"return {SQUARES}", "whose mean is the expected", False),
        (MSE + "return np.var(reference)", "never uses `estimate`", False),
        ("def entropy(p):\n    return -np.sum(p * np.log(p))", "only where `p` holds a 0", False),
        ("def row_extrema(a):\n    return a.max(1), a.min(1)", "in reverse order", True),
        ("def row_extrema(a):\n    return a.min(1), a.max(1)[::-1]", "Only part 2", True),
        ("def confusion_matrix(y, p, n):\n    return np.eye(n)[y].T @ np.eye(n)[p]", "transposed", True),
    ],
)  # fmt: skip
def test_patterns(code, words, is_simple):
    pattern = diagnosed(exercise(code, listed=False), code).pattern
    assert words in pattern.text() and pattern.is_simple == is_simple


def test_a_relation_that_fails_on_one_case_is_not_claimed():
    code = MSE + f"return np.mean({SQUARES}) * (100 if reference.ndim < 3 else 99)"
    pattern = diagnosed(exercise(code), code).pattern
    assert not pattern.is_simple and "100" not in pattern.text()


def test_floats_for_integers_are_told_and_keep_three_quarters():
    code = "def assign(data, centres):\n    return 1.0 * ((data[:, None] - centres) ** 2).sum(2).argmin(1)"
    verdict = verdict_on(exercise(code), code)
    assert (verdict.state, verdict.share) == (State.TYPE, 0.75)
    assert verdict_on(exercise(code), code.replace("1.0 * ", "")).share == 1


def test_lists_arrive_and_are_compared_as_they_are():
    def rest(items):
        return items[1:]

    task = plain_task(rest, ([1, 2],), ((3, 4, 5),), (["a", ("b", 1)],), ([7],))
    assert verdict_on(task, "def rest(items):\n    return items[1:]").share == 1
    assert verdict_on(task, "def rest(items):\n    return list(items[1:])").state is State.TYPE
    popping = "def rest(a):\n    return a[1:] if type(a) is tuple else (a.pop(0), a)[1]"
    assert verdict_on(task, popping).share == 1
    strict = dataclasses.replace(task, may_change_arguments=False)
    assert verdict_on(strict, popping).state is State.CHANGED


def test_the_self_check_shows_the_line_and_the_sort_of_change_and_not_the_fix():
    code = "def mse(reference, estimate):\n    gaps = reference + estimate\n    return np.mean(gaps**2)"
    shown = self_check(code)
    assert "see line 2. Look at the operators" in shown.text()
    assert "gaps = reference + estimate" in shown.text()
    assert "reference - estimate" not in shown.text() + shown.html()
    with speaking("fr"):
        assert "voyez la ligne 2. Regardez les opérateurs" in self_check(code).text()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return np.mean((reference - estimat) ** 2)", "Did you mean `estimate`?"),
        (f"return mean({SQUARES})", "Did you mean `np.mean`?"),
        (f"return np.meen({SQUARES})", "Did you mean `mean`?"),
        ("return [1].append(2)[0] + reference.size", "A value is `None`"),
        ("return reference.ravel()[99] - np.ones(2)", "An index goes past the end"),
        ("i = 0\n    while i < 3:\n        estimate = estimate + 0", "never ends: `while i < 3:`"),
        (f"raise NotImplementedError()\n    return np.mean({SQUARES})", "was left in `mse`"),
        ("total = 0\n    raise NotImplementedError()\n    return total", "is not written yet"),
    ],
)
def test_the_self_check_gives_the_cause(body, words):
    assert words in self_check(MSE + body).text()


def test_cases_that_only_a_guard_passes_make_no_pattern():
    task = plain_task(lambda items, limit: [*items], ([1, 2], 1), ([3, 4], 4), ([5, 6], 5))
    task.name = "f"
    task.cases += [Call("", [[1, 2], limit], Raises(ValueError)) for limit in (-1, -2)]
    code = (
        "def f(items, limit):\n    if limit < 0:\n        raise ValueError\n    return items.T.T.T"
    )
    assert "only where" not in str(diagnosed(task, code).pattern)


def test_the_self_check_sees_a_misnamed_function():
    code = f"def mes(reference, estimate):\n    return np.mean({SQUARES})"
    assert "named `mes`, where it should be `mse`" in self_check(code, names={"In": [code]}).text()
