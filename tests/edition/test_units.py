"""What is offered for translation, and how translations go back."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib.edition.code_units import code_units, line_up, parse
from course_lib.edition.markdown_units import markdown_units
from course_lib.edition.prose_strings import keys_in
from course_lib.edition.units import replace_units


def units(code):
    return list(code_units(code, keys_in(parse(code))))


def translated(code, french):
    return replace_units(code, units(code), lambda unit: french.get(unit.text, unit.text))


@pytest.mark.parametrize(
    ("code", "texts"),
    [
        ('x = 1  # one\n# two\n# lines\ny = "# no"[0]', ["# no", "one", "two\nlines"]),
        ("### BEGIN SOLUTION\nx = 1  # noqa: E501\n### END SOLUTION", []),
        ('def f():\n    """Say it.\n\n    Twice.\n    """', ["Say it.\n\nTwice."]),
        ('print("shape: ", f"{n:>3} errors in {{all}}")', ["shape:", "{n:>3} errors in {{all}}"]),
        ('check("mse", "dice"); ready("train"); score("mse")', []),
        ('plt.plot(x, "ko", color="red", label="errors"); plt.axis("off")', ["errors"]),
        ('plt.legend(loc="upper left", title="two words")', ["two words"]),
        ('sys.path.insert(0, "../.."); name = f"means/{digit}.png"; key = "best_eta"', []),
        ('runs = {"train": 1, "first log": 2}\nruns["train"]', ["first log"]),
        ('if kind in ("soft", "hard"):\n    kind = "soft"', []),
        ('Case("a word", "some text", expect="more text", public=True)', ["a word"]),
        ('quiz("facts", Choice("loss", "ab", "It is robust.", options="abc"))', ["It is robust."]),
        ('Number("How many?", 2, "Two of them.")', ["How many?", "Two of them."]),
        ('@exercise(needs=["dice"], picture="image")\ndef f(rng): ...', []),
        ('@f.mistake("A hint.")\ndef g():\n    raise ValueError("no good")', ["A hint."]),
        ('explore_training("softmax")', []),
        ('%timeit f()  \nprint("so fast")', ["so fast"]),
    ],
)
def test_only_prose_is_offered(code, texts):
    assert [unit.text for unit in units(code)] == texts


def test_translations_take_the_place_of_the_english():
    code = 'def f(é):\n    """Do it."""\n    # Why\n    print("η", f"Got {é!r}: ", end="")  # shown'
    french = {"Do it.": "Un.\nDeux.", "Why": "A\nB", "Got {é!r}:": '"{é!r}" :', "shown": "vu"}
    assert translated(code, french) == (
        'def f(é):\n    """Un.\n    Deux.\n    """\n    # A\n    # B\n'
        '    print("η", f"\\"{é!r}\\" : ", end="")  # vu'
    )


@given(st.text("aé \"'\\\n#", min_size=1, max_size=300), st.sampled_from(["x = {}", "f({})"]))
def test_any_translation_gives_a_literal_of_that_value(text, statement):
    tree = ast.parse(translated(statement.format('"some words"'), {"some words": text}))
    assert [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)] == [text]


@given(st.text("aé \"'\\\n#", min_size=1, max_size=300))
def test_any_comment_or_docstring_leaves_the_code_alone(text):
    code = 'def f():\n    """Words."""\n    # Words.\n    return 1  # Words.'
    (function,) = ast.parse(translated(code, {"Words.": text})).body
    assert [ast.unparse(statement) for statement in function.body[1:]] == ["return 1"]


def test_a_long_f_string_is_wrapped_between_its_placeholders():
    french = "très long " * 8 + "{1 + 1 + 1 + 1 + 1 + 1} " * 6 + "fin"
    code = translated('x = f"so {1}"', {"so {1}": french})
    scope = {}
    exec(code, scope)
    assert scope["x"] == "très long " * 8 + "6 " * 6 + "fin"
    assert max(map(len, code.splitlines())) <= 120


def test_padded_labels_line_up_again_and_others_are_left_alone():
    unpadded = '\n\nprint("a :", 1)\nprint("bcd :", 2)'
    code = 'print("forme :   ", 1)  # so\nprint("une colonne :", 2)' + unpadded
    assert line_up(code) == 'print("forme :      ", 1)  # so\nprint("une colonne :", 2)' + unpadded


def test_pseudo_code_is_one_unit():
    source = "```text\nrepeat:\n\n    learn\n```"
    assert [unit.text for unit in markdown_units(source)] == ["repeat:\n\n    learn"]


def test_markdown_goes_by_paragraph_and_keeps_markers_formulas_and_code():
    source = (
        "# Title\n\n- one\n- two\n\n$$x^2$$\n\n$$p = 0.5$$\n\n```python\nx = 1  # set\n\ny = 2\n```"
        "\n\n=== BEGIN MARK SCHEME ===\nOne point.\n=== END MARK SCHEME ==="
    )
    assert replace_units(source, markdown_units(source), lambda unit: f"<{unit.text}>") == (
        "<# Title>\n\n<- one\n- two>\n\n$$x^2$$\n\n<$$p = 0.5$$>\n\n"
        "```python\nx = 1  # <set>\n\ny = 2\n```"
        "\n\n=== BEGIN MARK SCHEME ===\n<One point.>\n=== END MARK SCHEME ==="
    )
