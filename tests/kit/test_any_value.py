"""Values of every kind travel as data, and a card says where two of them first differ."""

import json
import subprocess
import sys
from collections import Counter, defaultdict, namedtuple
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from diagnoses import diagnosed, plain_task
from hypothesis import given
from hypothesis import strategies as st

from course_lib.kit.calls import Namespace
from course_lib.kit.cases import Call, Exercise
from course_lib.kit.differences import compare
from course_lib.kit.explain import explain
from course_lib.kit.mending.mend import Here
from course_lib.kit.performing import fresh
from course_lib.kit.values import Opaque, decode, encode, plain
from course_lib.kit.verdict import judge

ATOMS = st.none() | st.booleans() | st.integers(-(2**80), 2**80) | st.text(max_size=4) | st.dates()
KEYS = ATOMS | st.tuples(ATOMS, ATOMS) | st.frozensets(ATOMS, max_size=2)
VALUES = st.recursive(
    ATOMS | st.sets(KEYS, max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
FRAME = pd.DataFrame({"name": ["Ada", "Bo", None], "age": [36.0, np.nan, 9.0], "n": [1, 2, 3]})
TABLES = [
    FRAME,
    FRAME.iloc[:0],
    FRAME[[]],
    FRAME["name"],
    FRAME.set_index(["name", "n"]).iloc[:2],
    FRAME.groupby("name").agg({"age": ["min", "max"]}),
    FRAME.astype({"n": "Int64", "name": "category"}),
    FRAME.assign(day=pd.to_datetime(["2026-01-05", None, "2026-03-01"]), late=[True, False, True]),
    pd.Series(pd.date_range("2026-01-01", periods=2, tz="Europe/Paris")),
    pd.Series([1.5, 2.5], pd.to_timedelta([1, 2], "h")),
    pd.Series(pd.Categorical(["low", "high"], ["low", "mid", "high"], ordered=True)),
    pd.Series([[1, 2], {"a": 1}]),
    pd.DataFrame(np.arange(600.0).reshape(300, 2), columns=["x", "x"]),
]


def travelled(value):
    return decode(json.loads(json.dumps(encode(value))))


@given(VALUES, VALUES)
def test_values_travel_whole_and_compare_as_python_does(one, other):
    assert travelled(one) == one and type(travelled(one)) is type(one)
    assert compare(one, travelled(one), exact=True) is None
    assert (compare(one, travelled(other), exact=True) is None) == (one == other)


@pytest.mark.parametrize("table", TABLES)
def test_tables_travel_whole(table):
    same = pd.testing.assert_frame_equal if table.ndim == 2 else pd.testing.assert_series_equal
    options = {"check_column_type": False} if table.ndim == 2 else {}
    same(fresh(travelled(table)), table, **options)
    assert compare(travelled(table), plain(table)) is None


@pytest.mark.parametrize(
    "forged",
    [
        [[], [], False],
        [[["a", [1], "x", None]], [[None, [1, 2], "int64", None]], True],
        [[3], [], True],
    ],
)
def test_a_forged_table_is_no_value(forged):
    with pytest.raises(ValueError):
        decode({"table": forged})


def verdict_for(expected, obtained, **options):
    exercise = Exercise("f", ["x"], [Call("a case", ["text"], plain(expected), True)], **options)
    return judge(exercise, Namespace({"f": lambda x: obtained}))


@pytest.mark.parametrize(
    ("expected", "obtained"),
    [
        ({"a": 2, "b": 1}, Counter("baa")),
        ({"a": [1]}, defaultdict(list, a=[1])),
        ((1, 2), namedtuple("P", "x y")(1, 2)),
        ({0.3, "a"}, frozenset({0.1 + 0.2, "a"})),
        (["a", "b"], np.array(["a", "b"])),
        (["Ada", "Bo"], FRAME["name"].dropna().unique()),
        ([1, 2, 3], FRAME["n"]),
        (None, None),
        (datetime(2026, 1, 5), pd.Timestamp("2026-01-05")),
        (FRAME, FRAME.astype({"n": float, "name": object}).rename_axis(columns="x")),
        (FRAME["n"], FRAME["n"].rename("other")),
    ],
)
def test_the_same_value_in_another_form_is_right(expected, obtained):
    assert verdict_for(expected, obtained).share == 1


@pytest.mark.parametrize(
    ("expected", "obtained", "told"),
    [
        ({"a": [1, 2, 3]}, {"a": [1, 2, 4]}, "at `result['a'][2]`: it should be `3`, and is `4`"),
        ({"a": 1, "b": 2}, {"a": 1, "B": 2}, "lacks the key `'b'`. `result` should have no key `'B'`"),
        ({1: {"x", "y"}}, {1: {"x"}}, "`result[1]` lacks `'y'`"),
        (["a", "b", "c"], ["a", "c"], "`result` lacks `'b'`."),
        ("a b", "a b ", "at `result[3:]`: it should be `''`, and is `' '`"),
        ([("a", 1)], [("a", "1")], "`result[0][1]` should be of type `int`, and is of type `str`"),
        ({"a"}, ["a"], "should be of type `set`, and is of type `list`"),
        (None, 0, "should be of type `None`, and is of type `int`"),
        (["a"], {"a": 1}.keys(), "is of type `dict_keys`"),
        (10**15, 10**15 + 1, "Obtained: 1000000000000001"),
        ([date(2026, 1, 5)], [date(2026, 1, 5) + timedelta(1)], "and is `2026-01-06`"),
        (FRAME, FRAME.fillna({"age": 0}), "at `result['age'].iloc[1]`: it should be `nan`, and is `0.0`"),
        (FRAME, FRAME.replace("Bo", "Bo "), "it should be `'Bo'`, and is `'Bo '`"),
        (FRAME, FRAME.drop(columns="n"), "lacks the column `'n'`"),
        (FRAME, FRAME.dropna(), "rows of `result` should be 3, and is 1"),
        (FRAME["n"], FRAME[["n"]], "of type `Series`, and is of type `DataFrame`"),
        (FRAME.set_index("n"), FRAME.set_index("n")[::-1], "its rows are in another order"),
        (FRAME.groupby("name").n.sum(), pd.Series([1, 2]), "no row with the label `'Ada'`"),
        (FRAME.groupby("name").n.sum(), FRAME.groupby("name").n.count(), "`result.loc['Bo']`"),
    ],
)  # fmt: skip
def test_a_card_says_where_two_values_first_differ(expected, obtained, told):
    verdict = verdict_for(expected, obtained)
    assert verdict.share == 0 and told in explain(verdict).text()


@pytest.mark.parametrize(
    ("expected", "obtained", "options", "told"),
    [
        (FRAME, FRAME[["n", "age", "name"]], {}, "in this order: `name`, `age`, `n`"),
        (FRAME[1:], FRAME[1:].reset_index(drop=True), {}, "their numbers are not"),
        ({"a": [1]}, {"a": (1,)}, {"arrays": False}, "A list and a tuple"),
        ({"a": 1}, {"a": 1.0}, {"integers": True}, "asks for integers"),
    ],
)
def test_right_values_in_another_form_keep_three_quarters(expected, obtained, options, told):
    verdict = verdict_for(expected, obtained, **options)
    assert verdict.share == 0.75 and told in explain(verdict).text()


@pytest.mark.parametrize(
    ("given", "change"),
    [({"a": 1}, dict.clear), ({1}, set.clear), (([1],), lambda x: x[0].pop()), (FRAME, lambda x: x.pop("n"))],
)  # fmt: skip
def test_a_changed_argument_is_seen_whatever_its_kind(given, change):
    order = Call("", [plain(given)]).order
    assert Namespace({"f": change}).run("f", order).changed == [0]
    assert Namespace({"f": len}).run("f", order).changed == []


def test_text_of_a_hidden_case_is_shown_only_in_that_cases_letters():
    class Smuggled:
        pass

    verdict = verdict_for({"ab": 1}, {"aZ": Smuggled(), "ab": pd.DataFrame({"Q": ["W"]})})
    text = explain(verdict, graded=True).text()
    assert "'a?'" in text and not any(word in text for word in ("Z", "Smuggled", "Q", "W"))


def test_a_deep_tree_travels_and_a_knot_is_cut():
    tree = knot = {}
    for _ in range(30):
        tree = {"left": tree}
    assert travelled(tree) == tree
    knot.update(a=knot, b=knot)
    assert plain(knot) == {"a": Opaque("dict"), "b": Opaque("dict")}


def test_tables_are_judged_and_shown_without_pandas():
    code = (
        "import sys, json; from course_lib.kit import differences, showing, values\n"
        "a, b = map(values.decode, json.load(sys.stdin))\n"
        "print(differences.compare(a, b).path, showing.show(a).split()[0], 'pandas' in sys.modules)"
    )
    sent = json.dumps([encode(FRAME), encode(FRAME.assign(n=1))])
    done = subprocess.run([sys.executable, "-c", code], input=sent, text=True, capture_output=True)
    assert done.stdout == "['n'].iloc[1] name False\n", done.stderr


def test_slips_on_sets_text_and_tables_are_located():
    def shared(one, other):
        return set(one.lower().split()) & set(other.lower().split())

    task = plain_task(shared, ("a B", "b c"), ("x Y z", "y z"), ("P", "q"), ("k l", "L"))
    code = (
        "def shared(one, other):\n    return set(one.lower().split()) | set(other.lower().split())"
    )
    assert diagnosed(task, code).mend.sorts == ("operator",)
    frames = [
        pd.DataFrame({"k": [*"abab"], "v": values}) for values in ([1, 2, 3, 5], [4, 0, 1, 1])
    ]
    calls = [Call("", [plain(f)], plain(f.groupby("k").v.mean()), True) for f in frames]
    code = "def means(table):\n    return table.groupby('k')['v'].sum()"
    assert "mean()" in diagnosed(Exercise("means", ["table"], calls), code).mend.cell


def test_an_edit_that_calls_a_method_on_its_type_leaves_python_whole():
    text = "".join(["a ", "b"])
    held, task = [text] * 10_000, plain_task(lambda text: {text: 1}, *[(text,)] * 30)
    task.name = "f"
    # Only the search may run it: run thirty times as it stands, it would harm this process.
    Here(Namespace({})).route(task, "def f(text):\n    return [type(text).strip(), text, text]", 1)
    assert sys.getrefcount(text) > len(held)
