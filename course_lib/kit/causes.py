"""The usual cause of an exception, in a beginner's words."""

import builtins
import re
from difflib import get_close_matches

import numpy as np

from course_lib.kit.cases import Outcome
from course_lib.kit.i18n import N_, _
from course_lib.kit.syntax import without_comments

# The first whose pattern is found in "<type>: <message>".
_CAUSES = {
    "truth value of an": N_(
        "`if`, `and` and `or` need one truth value, and an array holds several. Test its "
        "entries one by one, or compare whole arrays with `np.array_equal`."
    ),
    "^UnboundLocalError": N_(
        "A variable is read before it has a value. Does every path give it one? Does it have "
        "the name of a function?"
    ),
    "^NameError": N_("A name is used that nothing defines. Check its spelling."),
    "'(builtin_function_or_method|method|function)'": N_(
        "A function is used in the place of its result. Are the brackets of its call missing?"
    ),
    "is not fitted": N_("The model has not been trained: nothing has called its `fit`."),
    "NoneType": N_(
        "A value is `None`. That is what comes from a function with no `return`, and from methods "
        "such as `append` and `sort`, which change their list."
    ),
    "not callable": N_(
        "Round brackets follow something that is not a function. Did you mean square ones, or "
        "has a variable taken the name of a function?"
    ),
    "not subscriptable|index to scalar|too many indices": N_(
        "Square brackets follow something that has no entries, or fewer dimensions than that."
    ),
    "not iterable|has no len|unsized object": N_(
        "A single number is used where a list or an array is needed."
    ),
    "as an integer|must be integers|only integer|must be of integer": N_(
        "An index or a size must be an integer. `/` always gives a float, and so does `np.zeros`."
    ),
    "^AxisError": N_("The array has no such axis. Axes are numbered from 0."),
    "broadcast|not aligned|mismatch|did not match|inhomogeneous|reshape|number of dim": N_(
        "The shapes of two arrays do not fit together. Print the shape of each."
    ),
    "^IndexError": N_(
        "An index goes past the end. They run from 0 to the length minus 1, and an empty "
        "sequence has none."
    ),
    "to unpack": N_("There are not as many names on the left as there are values on the right."),
    "scalar|with a sequence": N_(
        "An array is used where a single number is needed. The functions of `math` take one "
        "number; those of numpy take arrays."
    ),
    "Cannot cast": N_("An array of integers has no room for decimals."),
    "empty (sequence|iterable)|argument is empty|zero-size": N_(
        "The smallest or the largest of nothing is asked for."
    ),
    "^ZeroDivisionError": N_("Something is divided by 0. What does the contract ask for then?"),
    "math domain|^OverflowError": N_("A function is given a number outside its range."),
    "^RecursionError": N_("The function calls itself without end. Which case should stop it?"),
    "'Series' object has no attribute '(strip|lower|upper|split|title|startswith)'": N_(
        "A column is not a text. The methods of its texts are under `.str`."
    ),
    "^AttributeError: '(list|tuple|numpy.ndarray)'": N_(
        "This value has no such method or attribute. Lists and arrays do not have the same ones."
    ),
    "^AttributeError": N_(
        "This value has no such method or attribute. Is it spelt right, and of the type you think?"
    ),
    "^KeyError": N_("A key is read that is not there. Is it spelt right? Has it been added yet?"),
    "not in list": N_("An item is looked for where it is not."),
    r"\w\.\w+\(\) takes \d+ positional": N_(
        "A method gets its object as a first argument. Does its `def` begin with `self`?"
    ),
    "^TypeError.*argument": N_("A function is called with other arguments than it takes."),
    "^TypeError": N_("An operation is given a kind of value that it does not take."),
}


def cause_of(outcome: Outcome, source: str, known: list[str]) -> str:
    """`known` are names that the code may use, besides its own."""
    if outcome.line.startswith("raise "):
        return _("This is your own `raise`. Should it be reached here, and with this exception?")
    said = f"{outcome.errors[0]}: {outcome.message}"
    cause = next((_(text) for key, text in _CAUSES.items() if re.search(key, said)), "")
    if unknown := re.search(r"^NameError: name '(\w+)'", said):
        code = without_comments(source)
        if unknown[1] in dir(np) and re.search(rf"(?<![\w.]){unknown[1]}\(", code):
            return f"{cause} " + _("Did you mean `{name}`?").format(name=f"np.{unknown[1]}")
        names = [*re.findall(r"[^\W\d]\w*", code), *known, "np", *vars(builtins)]
    elif unknown := re.search(r"module 'numpy' has no attribute '(\w+)'", said):
        cause, names = _("Numpy has nothing of that name."), dir(np)
    elif (own := re.search(r"^AttributeError: '(\w+)' object", said)) and (
        re.search(rf"\bclass {own[1]}\b", source)
    ):
        return _("An object has an attribute only once `self.name = ...` has run. Has it, here?")
    else:
        return cause
    close = get_close_matches(unknown[1], [name for name in names if name != unknown[1]], 1, 0.7)
    return f"{cause} " + _("Did you mean `{name}`?").format(name=close[0]) if close else cause
