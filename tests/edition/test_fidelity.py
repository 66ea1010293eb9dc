"""Typography, and the rules that a translation must keep. `~` stands for a no-break space."""

import pytest

from course_lib.edition.fidelity import faults
from course_lib.edition.typography import NO_BREAK, typeset


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Quoi? Ceci : un; deux !", "Quoi~? Ceci~: un~; deux~!"),
        ("**Prédisez:** « oui » ou «non»", "**Prédisez~:** «~oui~» ou «~non~»"),
        ("10 000 images, 9% et {rate} %", "10~000 images, 9~% et {rate}~%"),
        ("l'image d'`x`: 'a'", "l’image d’`x`~: 'a'"),
        ("<b>Note:</b> vraiment ?!", "<b>Note~:</b> vraiment~?!"),
    ],
)
def test_typography(typed, expected):
    expected = expected.replace("~", NO_BREAK)
    assert typeset(typed) == expected
    assert typeset(expected) == expected


@pytest.mark.parametrize(
    "text",
    [
        "`x[:, 0]; y` et $a : b!$",
        "| a | b |\n|:--|--: |",
        "{share:.1%} à 12:30, %(count)s",
        "Voir ![a](b.png) et https://example.org/a?b &nbsp; ici",
    ],
)
def test_typography_leaves_markup_alone(text):
    assert typeset(text) == text


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("Use `a`, then `b`.", "Avant `b`, utilisez `a`."),
        (r"$\text{loss} = [0.5, 0.125]$", r"$\text{perte} = [0{,}5\,; 0{,}125]$"),
        (r"$10{,}000$ or 10,000 or 0.5", r"$10\,000$ ou 10 000 ou 0,5"),
        ("Replace `YOUR CODE HERE`.", "Remplacez `VOTRE CODE ICI`."),
        ("It is {'odd' if n % 2 else 'even'}", "Il est {'impair' if n % 2 else 'pair'}"),
    ],
)
def test_faithful_translations_pass(source, translation):
    assert list(faults(source, typeset(translation))) == []


@pytest.mark.parametrize(
    ("source", "translation", "fault"),
    [
        ("So $x^2$.", "Donc $x^3$.", "formulas"),
        ("Call `mse`.", "Appelez `eqm`.", "code spans"),
        ("[next](a.ipynb)", "[suite](b.ipynb)", "link targets"),
        ("{count} left", "Il en reste {nombre}", "placeholders"),
        ("{x:.2f} left", "Il en reste {x:.1f}", "placeholders"),
        ("%(count)s left", "Il en reste", "placeholders"),
        ("YOUR ANSWER HERE", "RÉPONDEZ ICI", "markers"),
        ("<b>No</b>", "<b>Non", "HTML tags"),
        ("## Title", "### Titre", "heading levels"),
        ("- one\n- two", "- un et deux", "list items"),
        ("| a | b |", "| a b |", "table cells"),
        ("Within 0.25", "À 0,5 près", "numbers"),
        ("Left", "Reste {", "braces"),
        ("Why?", "Pourquoi ?", "typography"),
    ],
)
def test_each_departure_is_named(source, translation, fault):
    (found,) = faults(source, translation)
    assert found.startswith(fault)
