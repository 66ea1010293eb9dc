import pytest

from course_lib.kit.calls import Namespace


def found(code, *forbid):
    names = {"__name__": "__main__"}
    exec(f"import numpy as np\n{code}", names)
    return Namespace(names).look("f", forbid, ["earlier"]).forbidden


@pytest.mark.parametrize(
    ("word", "code"),
    [
        ("sorted", "def f(x): return [sorted(y) for y in x]"),
        ("sorted", "f = sorted"),
        ("sorted", "g = sorted\ndef f(x): return g(x)"),
        ("sorted", "def f(x, g=sorted): return g(x)"),
        ("sorted", "import builtins\ndef f(x): return builtins.sorted(x)"),
        ("sorted", "def f(x): return eval('sorted(x)')"),
        ("sorted", "class f:\n    @staticmethod\n    def go(x): return sorted(x)"),
        ("sort", "def g(x): x.sort()\ndef f(x): g(x)"),
        ("sort", "def sort(x): x.sort()\ndef f(x): sort(x)"),
        ("sort", "def f(x): return np.sort(x)"),
        ("sort", "def f(x): getattr(x, 'sort')()"),
        ("list.sort", "def f(x): list.sort(x)"),
        (".count", "def f(x): return x.count(1)"),
        ("np.sum", "def f(x): return np.sum(x)"),
        ("np.sum", "from numpy import sum as total\ndef f(x): return total(x)"),
        ("np.linalg.norm", "def f(x): return np.linalg.norm(x)"),
        ("Counter", "def f(x):\n    from collections import Counter as C\n    return C(x)"),
        ("collections", "from collections import Counter\ndef f(x): return Counter(x)"),
        ("heapq", "from heapq import heapify\ndef f(x): heapify(x)"),
        ("math.sqrt", "def f(x):\n    import math as m\n    return m.sqrt(x)"),
    ],
)
def test_a_forbidden_call_is_found_under_any_name(word, code):
    assert found(code, "nothing", word) == word


@pytest.mark.parametrize(
    ("word", "code"),
    [
        ("sorted", "def f(x):\n    '''Without sorted'''\n    sorted = []  # sorted(x)\n    return sorted"),
        ("sorted", "def f(x): return x\nassert f([1]) == sorted([1])"),
        ("sorted", "def f(x): return {'sorted': x}"),
        ("sorted", "def earlier(x): return sorted(x)\ndef f(x): return earlier(x)"),
        ("sort", "def sort(x): return x\ndef f(x): return sort(x)"),
        ("max", "class f:\n    def fit(self, x): self.max = x\n    def go(self): return self.max"),
        ("sort", "class f:\n    def sort(self): pass\n    def go(self): self.sort()"),
        ("max", "max = 3\ndef f(x): return max"),
        ("np.sum", "def f(x): return sum(x) + x.sum()"),
        (".max", "def f(x): return max(x)"),
        ("re", "def f(x): return x.replace('re', '')"),
    ],
)  # fmt: skip
def test_a_students_own_names_are_allowed(word, code):
    assert found(code, word) == ""
