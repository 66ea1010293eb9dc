"""Loops that are stopped on a proof, and their finite look-alikes, which never are."""

import itertools
import linecache
import random
import sys
import textwrap
import threading

import pytest

from course_lib.kit.calls import attempt
from course_lib.kit.cases import Outcome
from course_lib.kit.endless.watch import Watch

PRELUDE = """
import itertools, math, random, sys, time
import numpy as np
X = np.sin(np.arange(60.0) ** 2).reshape(30, 2)
Y = np.where(np.arange(30) % 3, 1.0, -1.0)
N, LOG = 300, []
def sigmoid(z):
    return 1 / (1 + np.exp(-z))
def gradient(w):
    "Of the logistic loss."
    error = sigmoid(X @ w) - Y
    return X.T @ error / len(Y)
def nearest(centres):
    return np.array([np.argmin(((centres - x) ** 2).sum(axis=1)) for x in X])
def check(i):
    if i > N:
        raise ValueError
    return i
def note():
    LOG.append(0)
    return len(LOG) > N
"""
NUMBERS = itertools.count()


def define(body):
    """`f`, with its source where IPython would put it. A bar stands for a new line."""
    text = f"{PRELUDE}def f():\n{textwrap.indent(body.replace('|', chr(10)), '    ')}\n"
    name, names = f"<cell-{next(NUMBERS)}>", {"__name__": "__main__"}
    linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
    exec(compile(text, name, "exec"), names)
    return names


def run(names, seconds=5):
    return attempt(lambda: Outcome(names["f"]()), seconds, names)


class Proved(BaseException):
    pass


def is_proved(body):
    """Look all the time, whatever the clock says, until the call ends."""
    names = define(body)

    def proved(_):
        raise Proved

    def look(frame, event, _):
        if event == "line" and not watch.suspects:
            watch.start(frame, names, 20)
        watch.trace(frame, event, None)
        return look

    def work():
        sys.settrace(lambda frame, *_: look if frame.f_code.co_name == "f" else None)
        return Outcome(names["f"]())

    watch = Watch(proved, lambda: None)
    try:
        assert attempt(work, 20).failure != "slow"
    except Proved:
        return True
    finally:
        sys.settrace(watch.tracer)
    return False


ENDLESS = [
    "left, n = 1, 0|while left != 0 or n < 5:| n += 1| left = 3 - left",
    "while True: pass",
    "while True:| pass",
    "i = 0|while i < 3: i += 0",
    "i = total = 0|while i < N:| total += X[i, 0]",
    "i = total = 0|while (i < N and|  i >= 0):| total += 1| print(f'{total:4}')",
    "a, b = [3, 1], []|while a:| least = min(a, key=lambda v: -v)| b.append(least)",
    "a, b = [3, 1], []|while a:| for v in a:|  if v == max(a):|   b.append(v)|return b",
    "lo, hi = 0, 9|while lo < hi:| mid = (lo + hi) // 2| if mid < 20: lo = mid| else: hi = mid",
    "i = 0|while i != 7:| i = (i + 2) % 10",
    "i = 0|while i < 5:| if i == 2:|  continue| i += 1",
    "seen, d = set(), {}|while len(seen) < 2:| seen.add(1)| d[0] = 1",
    "x = 1.0|while x >= 0:| x /= 2",
    "n = 0|while True:| try:|  n += abs(1)| except:|  pass",
    "while True:| try:|  1 / abs(0)| except:|  continue",
    "def inner():| return 1|while inner():| pass",
    "c, n = X[:3], 0|while True:| k = nearest(c)| n += 1"
    "| c = np.array([X[k == j].mean(axis=0) for j in range(3)])| if n < 0:|  return c, n",
    "w, t, past = np.zeros(2), 0, []|while t < 9:| w -= 1e-9 * gradient(w)| past.append(w.copy())",
    "w, n = np.zeros(2), 0|while True:| for i in range(30):|  if Y[i] * (w @ X[i]) <= 0:"
    "|   w += Y[i] * X[i]|   n += 1",
    "i = 0|while i < N:| i -= 1",
    "i = 0|while N > i:| i = i - 1",
    "i = total = 0|while i >= 0:| i += 1| total += i",
    "i = 1|while i != N:| i += 2",
    "i = 1|while i:| i += 2",
    "x = 1|while x > 0:| x *= 2",
    "i = 0|while True:| i -= 1| if i >= N:|  break",
    "a = [1]|while len(a) > 0:| a.append(1)",
    "a = [1]|while a:| a.append(1)",
    "a = [1]|while a != []:| a += [1]",
    "s = 'a'|while len(s):| s += 'a'",
    "total = 0|for i in itertools.count():| total += i",
    "total = 0|for i in itertools.cycle([1, 2]):| total += i",
    "for _ in itertools.repeat(0):| pass",
    "a = [1]|for v in a:| a.append(v + 1)",
    "total = 0|for i in range(10**12):| total += 1",
]

FINITE = [
    "left, n = 0, 0|while left != 0 or n < N:| n += 1",
    "odd, n = 0, 0|while odd or n < N:| n += 1| odd = 1 - odd",
    "i = 0|while i < N:| i += 1",
    "i = 0|while i < N: i += 1",
    "i = 0|while True:| i += 1| if i * i > 90_000:|  break",
    "i = 0|while i != N:| i += 2",
    "i = -N|while i:| i += 1",
    "i, n = 0, N|while i < n:| i -= 1| n -= 2",
    "i = 0|while i < N:| i -= 1| i += 2",
    "i, step = 0, -1|while i < N:| step = -1| i += step| step = 2| i += step| step = -1",
    "x = 1.0|while x > 0:| x *= 0.1",
    "x = -1|while x > -2**N:| x *= 2",
    "x = np.int8(1)|while x > 0:| x += 1",
    "x, step = 1, np.int8(1)|while x > 0 and x < N:| x += step",
    "i, done = 0, False|while not done:| i += 1| if i > N:|  done = True",
    "i, done = 0, False|while not done:| i += 1| done = i > N",
    "i = 0|while True:| i += 1| t = i| if t > N:|  return| t = 0",
    "i = 0|while True:| i += 1| for _ in range(i // N):|  return",
    "i = 0|while True:| i += 1| for _ in [0]:|  if i < N:|   break| else:|  return",
    "i = 0|while True:| i += 1| if i < N:|  continue| break",
    "i = 0|while True:| i += 1| if i < N:|  if True:|   continue|  break| return",
    "i = 0|while True:| i += 1| assert i < N",
    "i = 0|while (i := i + 1) < N:| pass",
    # An error ends them.
    "i, a = 0, [0] * N|while True:| a[i]| i += 1",
    "a = [0] * N|while True:| a.pop()",
    "i = N|while True:| i -= 1| x = 1 / i",
    "i = 0|while True:| i += 1| check(i)",
    "i = 0|while True:| i += 1| x = math.exp(i)",
    "x = 1|while True:| x *= 16| y = x * 0.5",
    "x = 1.0|while True:| x *= 16| y = x**2",
    "i = 0|while True:| i += 1| if i > N:|  x = undefined",
    "x = np.ones(1)|with np.errstate(all='raise'):| while True:|  x = x * 16",
    # State that no variable of the loop shows.
    "items = iter([1] * N)|while next(items, 0):| pass",
    "while not note():| pass",
    "for _ in [0] * N:| pass",
    "for _ in itertools.repeat(0, N):| pass",
    "for _ in [0] * N:| i = 0| while i < 2:|  i += 1",
    "for _ in [0] * N:| while True:|  break",
    "while [0 for _ in [0] * N] == []: pass",
    "s = set(range(N))|while True:| v = s.pop()| if v == N - 1:|  break| s.add(v)| v = 0",
    "n = 0|def tick():| nonlocal n| n += 1| return n < N|while tick():| pass",
    "i = t = 0|def big():| return t > N|while True:| i += 1| t = i| if big():|  break| t = 0",
    "i = 0|while locals()['i'] < N:| i += 1",
    "def ones():| while True:|  yield 1|sum(itertools.islice(ones(), N))",
    "math.turns = 0|while math.turns < N:| math.turns += 1|del math.turns",
    "end = time.process_time() + 0.03|while time.process_time() < end:| pass",
    "random.seed(0)|while random.random() > 0.002:| pass",
    "rng = np.random.default_rng(0)|while rng.normal() < 2.8:| pass",
    # Two names for one thing.
    "a = b = []|while len(a) < N:| b.append(0)",
    "a = [0] * N|box = [a]|while a:| a.append(0)| box[0].pop()| box[0].pop()",
    "a = b = []|i = 0|while True:| i += 1| a.append(i)| if b.pop() > N:|  break",
    "b, i = [], 0|while True:| i += 1| a = b| a.append(i)| a = []| if b.pop() > N:|  break",
    "a, i = np.zeros(2), 0|v = a[:1]|while True:| i += 1| v[0] = i| if a[0] > N:|  break| a[0] = 0",
    "a, i = np.zeros(1), 0|while True:| i += 1| np.add(a, i, a)| if a[0] > N:|  break| a[0] = 0",
    "a = [1]|for v in a:| if v < N:|  a.append(v + 1)",
    "a = [1] * N|for v in a:| a = a[:]| a.append(v)",
    "for i in itertools.count():| if i > N:|  break",
    "for i in range(10**12):| if i == N:|  return",
    "n = N|for i in range(n):| n = 10**12",
]


@pytest.mark.parametrize("body", ENDLESS)
def test_an_endless_loop_is_stopped_and_named(body):
    outcome = run(define(body))
    header = next(line for line in body.split("|") if line.startswith(("while", "for")))
    assert (outcome.failure, outcome.line) == ("slow", header)


@pytest.mark.parametrize("body", FINITE)
def test_a_finite_loop_is_never_proved(body):
    assert not is_proved(body)


def test_a_loop_with_no_way_out_is_stopped_whatever_it_does():
    outcome = run(define("t = 0|while True:| t += 1 / (1 + random.random())"), 3600)
    assert (outcome.failure, outcome.line) == ("slow", "while True:")


def test_looking_all_the_time_finds_proofs():
    assert is_proved("i = 0|while i < N:| i -= 1")


def test_a_slow_answer_runs_to_its_end():
    assert run(define("i = 0|while i < 3_000_000:| i += 1|return i")).value == 3_000_000


def test_a_deep_recursion_is_not_disturbed():
    body = (
        "def down(n):| try:|  return down(n + 1)| except RecursionError:|  return n|"
        "def work(n):| if n:|  return work(n - 1)| i = 0| while i < 500_000:|  i += 1| return i|"
        "return work(down(0) - 8)"
    )
    assert run(define(body)).value == 500_000


def test_the_loop_of_a_helper_is_found():
    body = "def spin():| while 1:|  pass|for _ in range(3):| spin()"
    assert run(define(body)).line == "while 1:"


def test_a_loop_that_waits_for_a_thread_is_left_alone():
    body = "import threading|a = []|threading.Timer(0.1, a.append, [1]).start()|while not a:| pass"
    assert not run(define(body)).failure


@pytest.mark.parametrize(
    "lines", [[], ["\n"] * PRELUDE.count("\n") + ["def f():\n", " while 1: 0"]]
)
def test_without_its_own_source_a_loop_runs_to_the_limit(lines):
    names = define("while True: pass")
    name = names["f"].__code__.co_filename
    linecache.cache[name] = (0, None, lines, name)
    outcome = run(names, 0.05)
    assert (outcome.failure, outcome.line) == ("slow", "")


@pytest.mark.parametrize("body", ["while True: pass", "i = 0|while i < 500_000:| i += 1"])
def test_an_earlier_tracer_is_put_back(body):
    def tracer(*_):
        return None

    before = sys.gettrace()
    sys.settrace(tracer)
    try:
        run(define(body))
        assert sys.gettrace() is tracer
    finally:
        sys.settrace(before)


def test_another_thread_keeps_the_limit():
    names, outcomes = define("while True: pass"), []
    thread = threading.Thread(target=lambda: outcomes.append(run(names, 0.05)))
    thread.start()
    thread.join()
    assert outcomes[0].failure == "slow"


def random_loop(draw):
    def term():
        return draw.choice(["i", "j", "k", "len(a)", "len(b)", "v[0]", "1", "2", "-1", "40", "-40"])

    def test():
        plain = f"{term()} {draw.choice(['<', '<=', '>', '>=', '!=', '=='])} {term()}"
        return draw.choice([plain] * 4 + [f"not {plain}", f"a and {plain}", f"j or {plain}", "a"])

    def line():
        name, pile, sign = draw.choice("ijk"), draw.choice("ab"), draw.choice("+-")
        return draw.choice(
            [f"{name} {sign}= {draw.choice('123')}"] * 5
            + [f"{name} {sign}= {term()}", f"{name} = {term()}", f"{name} = {term()} // 30"]
            + [f"{pile}.append({term()})", f"{pile}.pop()", f"{name} = {pile}[{term()}]", "b = a"]
            + [f"w {sign}= {term()}", f"v[0] = {term()}", f"{name} = 1 // ({term()} - 40)"]
        )

    def block():
        action = draw.choice(["break", "break", "continue", line(), line()])
        return draw.choice([line(), line(), f"if {test()}:|  {action}"])

    start = f"i, j, k = {[draw.randint(-30, 30) for _ in range(3)]}|a = [1] * 30|w = np.zeros(2)"
    start += f"|b = {draw.choice(['a', '[2]'])}|v = {draw.choice(['w[:1]', 'np.ones(1)'])}"
    body = "".join(f"| {block()}" for _ in range(draw.randint(1, 4)))
    return f"{start}|while {draw.choice([test(), test(), 'True'])}:", body


def ends_within(start, body, turns):
    names = define(f"n = 0|{start}| n += 1| if n > {turns}: return 'running'{body}")
    return run(names).value != "running"


def test_random_finite_loops_are_never_proved():
    draw = random.Random(0)
    loops = [random_loop(draw) for _ in range(300)]
    finite = [start + body for start, body in loops if ends_within(start, body, 200)]
    assert len(finite) > 100
    assert [body for body in finite if is_proved(body)] == []
