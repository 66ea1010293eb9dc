"""What bytecode tells of a function's effects."""

import pytest

from course_lib.kit.effects import effects_of

PRELUDE = """
import functools, math, os, random, time
import numpy as np
from collections import Counter
from math import sqrt
from time import sleep
from numpy import loadtxt, mean, exp
from numpy.random import rand
LIMIT, PAIR, TABLE, NESTED = 3, (1, "a"), [1], ([],)
rng = np.random.default_rng(0)
show = open
def pure(x): return pure(x - 1) if x else sqrt(LIMIT)
def noisy(): return random.random()
def remembers(x, seen=[]): return seen
@functools.cache
def cached(x): return x
spread = np.vectorize(noisy)
class Thing: pass
"""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return np.linalg.norm(x) + math.pi + mean(exp(x)) + len(PAIR)", ""),
        ("print(pure(x), Counter(x), sorted(x, key=lambda v: -v))", ""),
        ("return undefined(x)", ""),
        ("return x.os_name + x.TABLE", ""),
        ("import heapq; from itertools import count", ""),
        ("open('a')", "outside"),
        ("show('a')", "outside"),
        ("return [eval(v) for v in x]", "outside"),
        ("os.getcwd()", "outside"),
        ("import subprocess", "outside"),
        ("import matplotlib.pyplot as plt", "outside"),
        ("np.save('a', x)", "outside"),
        ("x.tofile('a')", "outside"),
        ("loadtxt('a')", "outside"),
        ("from numpy import load", "outside"),
        ("Thing()", "outside"),
        ("sleep(1)", "outside chance"),
        ("time.sleep(1)", "outside chance"),
        ("time.time()", "chance"),
        ("np.random.rand()", "chance"),
        ("import numpy.random as r", "chance"),
        ("noisy()", "chance"),
        ("spread(x)", "chance"),
        ("rand()", "chance state"),
        ("rng.normal()", "chance state"),
        ("global LIMIT; LIMIT = 4", "state"),
        ("return TABLE[0]", "state"),
        ("return NESTED", "state"),
        ("remembers(x)", "state"),
        ("cached(x)", "state"),
        ("pure.calls = 1", "state"),
    ],
)
def test_effects(body, expected):
    names = {}
    exec(f"{PRELUDE}\ndef f(x): {body}", names)
    assert effects_of(names["f"].__code__, names) == set(expected.split())


def test_a_default_of_the_function_itself_is_state():
    names = {}
    exec(PRELUDE, names)
    assert effects_of(names["remembers"].__code__, names) == {"state"}
