"""Cases and known mistakes of the lab on the perceptron.

Runs use whole numbers and halves, or continuous random data: with other values, rounding decides
whether a score is exactly 0, and two right answers can part ways.
"""

import numpy as np

from course_lib.authoring import Case, Choice, Number, TrueFalse, exercise, quiz
from course_lib.reference import perceptron

CORNERS = [[1.0, 0.0, 0.0], [1.0, 0.0, 1.0], [1.0, 1.0, 0.0], [1.0, 1.0, 1.0]]
AND = [-1, -1, -1, 1]
OR = [-1, 1, 1, 1]
NAND = [1, 1, 1, -1]
XOR = [-1, 1, 1, -1]
ZERO = [0.0, 0.0, 0.0]


def example(rng, size):
    return np.r_[1.0, rng.normal(size=size - 1)]


def scoring(rng, size, sign):
    """Random weights and an example whose score has that sign."""
    w, x = rng.normal(size=size), example(rng, size)
    return w * sign * np.sign(w @ x), x


def cloud(rng, count, size):
    """Random examples, with labels that some weights get all right."""
    data = np.array([example(rng, size) for _ in range(count)])
    return data, np.where(data[:, 1:] @ rng.normal(size=size - 1) > 0, 1, -1)


quiz(
    "by_hand",
    Number("score_of_a", 2, "The products are 1, -2 and 3."),
    Number("after_a", [0.5, -2, -0.5], "A is on the wrong side: half of (1, 2, 3) is subtracted."),
    Number("after_b", [1, -1, 1], "B scores -1 and its label is -1, so nothing changes."),
    Number("after_c", [1.5, 0.5, 2], "C scores exactly 0: half of (1, 3, 2) is added."),
)


@exercise(reference=perceptron.predict)
def predict(rng):
    yield Case("a positive score", [-3.0, 2.0, 1.0], [1.0, 1.0, 2.0], public=True)
    yield Case("a negative score", [-4.0, 1.0, 1.0], [1.0, 1.0, 1.0], public=True)
    yield Case("a score of exactly 0", [-2.0, 1.0, 1.0], [1.0, 1.0, 1.0], public=True)
    yield Case("five weights", [-1.0, 0.0, 1.0, 0.0, 2.0], [1.0, 3.0, -1.0, 5.0, 1.25], public=True)
    yield Case("two weights", [1.0, -0.5], [1.0, 1.5], public=True)
    yield Case("a positive bias, outweighed", [2.0, -1.0, -1.0], [1.0, 2.0, 1.0], public=True)
    yield Case("weights that are all 0", ZERO, [1.0, 2.0, -3.0])
    yield Case("on the boundary, with four weights", [3, -1, 2, 1], [1, 4, 1, -1])
    yield Case("the bias makes it positive", [3.0, -1.0, -1.0], [1.0, 1.0, 1.0])
    yield Case("the bias makes it negative", [-5.0, 2.0], [1.0, 2.0])
    yield Case("a score just above 0", [-1.0, 0.5, 0.5], [1.0, 1.0, 1.0 + 2**-10])
    yield Case("a score just below 0", [1.0, -0.5, -0.5], [1.0, 1.0, 1.0 + 2**-10])
    yield Case("the last weight makes it positive", [-1, -1, -1, 2], [1, 1, 1, 2])
    yield Case("the last weight makes it negative", [1, 1, 1, 2], [1, 1, 1, -2])
    for size, sign in ((2, 1), (6, -1), (7, 1), (12, 1)):
        yield Case(f"{size} random weights", *scoring(rng, size, sign))


@predict.mistake(
    "You answer 0 on the boundary, as `np.sign` does. A class is +1 or -1.", credit=0.75
)
def sign_of_the_score(w, x):
    return np.sign(w @ x)


@predict.mistake("Look at a score of exactly 0: which class does the rule give it?", credit=0.75)
def zero_is_positive(w, x):
    return 1 if w @ x >= 0 else -1


@predict.mistake("You answer 1 or 0 (or True or False). What are the two labels here?", credit=0.5)
def one_or_zero(w, x):
    return w @ x > 0


@predict.mistake("This is the score. One step remains, from the score to a class.", credit=0.25)
def the_score(w, x):
    return w @ x


@predict.mistake("The bias `w[0]` is left out of your score.", credit=0.5)
def without_bias(w, x):
    return perceptron.predict(w[1:], x[1:])


@predict.mistake(
    "The bias counts twice. What does the 1 at the start of `x` already do?", credit=0.5
)
def bias_twice(w, x):
    return 1 if w @ x + w[0] > 0 else -1


@predict.mistake(
    "You use the first three weights only. There can be any number of them.", credit=0.5
)
def three_weights_only(w, x):
    return 1 if w[0] * x[0] + w[1] * x[1] + w[2] * x[2] > 0 else -1


@predict.mistake("`w * x` is an array of products, and a score is a single number.", credit=0.25)
def products_not_summed(w, x):
    return 1 if w * x > 0 else -1


@exercise(reference=perceptron.separator, picture="boundary")
def separator(rng):
    yield Case("where the line meets the vertical axis", [-4.0, 1.0, 2.0], 0.0, public=True)
    yield Case("further along the same line", [-4.0, 1.0, 2.0], 1.0, public=True)
    yield Case("a line that rises", [1.0, 3.0, -4.0], 2.0, public=True)
    yield Case("a horizontal line", [3.0, 0.0, 2.0], 5.0)
    yield Case("a line through the origin", [0.0, 3.0, 4.0], 1.0)
    yield Case("a negative x1", [2.0, -3.0, 0.5], -1.0)
    yield Case("whole numbers", [1, 2, 4], 3)
    yield Case("a steep line", [1.0, 4.0, -0.125], 0.5)
    for _ in range(4):
        w = rng.uniform(0.5, 3, 3) * rng.choice([-1, 1], 3)
        yield Case("a random line", w, rng.uniform(-1, 2))


@separator.mistake(
    "The sign is wrong. What happens to a term that crosses the equals sign?", credit=0.5
)
def sign_lost(w, x1):
    return -perceptron.separator(w, x1)


@separator.mistake("Your line always goes through the origin. Where is `w[0]`?", credit=0.5)
def through_the_origin(w, x1):
    return -w[1] * x1 / w[2]


@separator.mistake("`w[1]` and `w[2]` have changed places. Which one multiplies x2?", credit=0.5)
def weights_swapped(w, x1):
    return -(w[0] + w[2] * x1) / w[1]


@separator.mistake("Only one of the two terms is divided. Check your parentheses.", credit=0.5)
def divides_one_term(w, x1):
    return -w[0] - w[1] * x1 / w[2]


@separator.mistake("The line slopes the wrong way. Check the sign of the term in x1.", credit=0.5)
def slope_reversed(w, x1):
    return perceptron.separator(w, -x1)


@separator.mistake(
    "You take the last weight for the bias, as in ax + by + c = 0. Which weight stands alone in "
    "our equation?",
    credit=0.5,
)
def bias_last(w, x1):
    return -(w[0] * x1 + w[2]) / w[1]


@exercise(reference=perceptron.update, needs=["predict"], picture="boundary")
def update(rng):
    w = [-2.0, 1.0, 1.0]
    yield Case("a positive example on the wrong side", w, [1.0, 0.5, 1.0], 1, 1.0, public=True)
    yield Case("a negative example on the wrong side", w, [1.0, 2.0, 1.0], -1, 0.5, public=True)
    yield Case("an example on its own side", w, [1.0, 1.5, 1.0], 1, 1.0, public=True)
    yield Case("a negative example on the boundary", w, [1.0, 1.0, 1.0], -1, 0.25, public=True)
    yield Case("four whole weights, all 0", [0, 0, 0, 0], [1, 3, 0, -1], 1, 0.5, public=True)
    yield Case("a positive example on the boundary", [1.0, -1.0, 2.0], [1.0, 3.0, 1.0], 1, 0.5)
    yield Case("a negative example that scores 0", [2.0, -1.0], [1.0, 2.0], -1, 2.0)
    yield Case("weights that are all 0", ZERO, [1.0, -2.0, 4.0], -1, 0.25)
    yield Case("whole weights and a fractional step", [2, -1, 3], [1, 1, 3], -1, 0.25)
    yield Case("only just on its own side", [-1.0, 0.5, 0.5], [1.0, 1.0, 1.0 + 2**-10], 1, 1.0)
    yield Case("so wrong that one step is not enough", [-9.0, -4.0, 1.0], [1.0, 1.0, 0.0], 1, 1.0)
    for size, y, eta in ((2, 1, 0.1), (5, -1, 0.3), (8, 1, 2.0), (3, -1, 1.0)):
        yield Case(f"{size} weights, on the wrong side", *scoring(rng, size, -y), y, eta)
    for size, y in ((4, 1), (6, -1)):
        yield Case(f"{size} weights, on its own side", *scoring(rng, size, y), y, 0.5)


@update.mistake(
    "The weights move the wrong way. Should a positive example's score rise or fall?", credit=0.5
)
def wrong_way(w, x, y, eta):
    return perceptron.update(w, x, y, -eta)


@update.mistake(
    "You do nothing on a score of exactly 0. How would weights of 0 ever move?", credit=0.75
)
def ignores_the_boundary(w, x, y, eta):
    return w + eta * y * x if y * (w @ x) < 0 else w


@update.mistake(
    "You update when `predict` is wrong, as some books do. Our rule differs in one place: "
    "what does it do with a negative example that is exactly on the boundary?",
    credit=0.75,
)
def only_when_predict_is_wrong(w, x, y, eta):
    return w + eta * y * x if perceptron.predict(w, x) != y else w


@update.mistake("The weights move even when the example is already on its own side.", credit=0.25)
def always_moves(w, x, y, eta):
    return w + eta * y * x


@update.mistake("Your step is the same whatever `eta` is.", credit=0.5)
def forgets_eta(w, x, y, eta):
    return perceptron.update(w, x, y, 1.0)


@update.mistake(
    "You always add the example. Which way should a negative one move the weights?", credit=0.5
)
def forgets_the_label(w, x, y, eta):
    return w + eta * x if y * (w @ x) <= 0 else w


@update.mistake("The bias `w[0]` never moves. It is a weight like the others.", credit=0.5)
def bias_never_moves(w, x, y, eta):
    return np.r_[w[0], perceptron.update(w, x, y, eta)[1:]]


@update.mistake(
    "Your step is twice too long. What is `y - prediction` worth on an error?", credit=0.5
)
def double_step(w, x, y, eta):
    return w + eta * (y - perceptron.predict(w, x)) * x


@update.mistake(
    "The decimals are lost: an array of integers cannot store them. Make a new array.", credit=0.75
)
def truncates(w, x, y, eta):
    return perceptron.update(w, x, y, eta).astype(w.dtype)


@update.mistake(
    "Nothing comes back when there is no update. What should be returned then?", credit=0.5
)
def nothing_when_right(w, x, y, eta):
    return w + eta * y * x if y * (w @ x) <= 0 else None


@update.mistake(
    "Two things to look at: what is `y - prediction` worth on an error, and whose array does `+=` "
    "write into?",
    credit=0.25,
)
def error_rule_in_place(w, x, y, eta):
    w += eta * (y - perceptron.predict(w, x)) * x
    return w


@update.mistake(
    "Your step follows the gap between the label and the score, as in a regression. In our rule, "
    "what is the score's only role?",
    credit=0.25,
)
def regression_rule(w, x, y, eta):
    return w + eta * (y - w @ x) * x


@update.mistake(
    "This is the change in the weights, when there is one. What does the function return?",
    credit=0.5,
)
def only_the_step(w, x, y, eta):
    return eta * y * x if y * (w @ x) <= 0 else w


@exercise(reference=perceptron.epoch, needs=["predict", "update"], picture="boundary")
def epoch(rng):
    yield Case("OR, from weights that are all 0", ZERO, CORNERS, OR, 1.0, public=True)
    yield Case("OR, already learned", [-1.0, 2.0, 2.0], CORNERS, OR, 1.0, public=True)
    yield Case("NAND, with eta 0.5", [0.25, 1.0, -1.0], CORNERS, NAND, 0.5, public=True)
    line = [[1.0, 2.0], [1.0, -1.0], [1.0, 4.0]]
    yield Case("three points on a line", [0.5, -1.0], line, [1, -1, -1], 1.0, public=True)
    yield Case("a single example", [1.0, 1.0, 1.0], [[1.0, 2.0, 0.5]], [-1], 0.5)
    yield Case("AND, from weights that are all 0", ZERO, CORNERS, AND, 0.5)
    yield Case("nothing to correct", [3.0, -2.0, -2.0], CORNERS, NAND, 1.0)
    yield Case("only the last example is wrong", [-3.0, 1.0, 1.0], CORNERS, AND, 2.0)
    yield Case("negative examples on the boundary", [-1.0, 1.0, 2.0], CORNERS, AND, 1.0)
    yield Case("updates that cancel out", ZERO, CORNERS, XOR, 1.0)
    yield Case("the same example three times", [-5.0, 0.0], [[1.0, 1.0]] * 3, [1, 1, 1], 1.0)
    for count, size, eta in ((7, 2, 0.3), (9, 3, 1.0), (5, 8, 0.1), (12, 5, 0.5)):
        data, labels = cloud(rng, count, size)
        w = -labels[0] * data[0]  # wrong on the first example
        yield Case(f"{count} examples of size {size}", w, data, labels, eta)


@epoch.mistake("Only the first example is seen. How far is your `return` indented?", credit=0.25)
def returns_in_the_loop(w, data, labels, eta):
    return perceptron.epoch(w, data[:1], labels[:1], eta)


@epoch.mistake("The last example is never seen. Where does your loop stop?", credit=0.5)
def skips_the_last(w, data, labels, eta):
    return perceptron.epoch(w, data[:-1], labels[:-1], eta)


@epoch.mistake(
    "Every example is judged with the starting weights. Which should the second meet?", credit=0.25
)
def all_at_once(w, data, labels, eta):
    wrong = labels * (data @ w) <= 0
    return w + eta * labels[wrong] @ data[wrong], wrong.sum()


@epoch.mistake(
    "The weights come back as they went in. What becomes of the result of `update`?", credit=0.25
)
def drops_the_new_weights(w, data, labels, eta):
    return w, np.sum(labels * (data @ w) <= 0)


@epoch.mistake(
    "You count the errors left at the end. Count the updates made on the way.", credit=0.5
)
def counts_afterwards(w, data, labels, eta):
    w, _ = perceptron.epoch(w, data, labels, eta)
    return w, sum(perceptron.predict(w, x) != y for x, y in zip(data, labels))


@epoch.mistake("You count every example, even those that change nothing.", credit=0.5)
def counts_every_example(w, data, labels, eta):
    return perceptron.epoch(w, data, labels, eta)[0], len(data)


@epoch.mistake(
    "You count wrong predictions, but a negative example on the boundary is predicted rightly "
    "and still causes an update.",
    credit=0.75,
)
def counts_wrong_predictions(w, data, labels, eta):
    count = 0
    for x, y in zip(data, labels):
        count += perceptron.predict(w, x) != y
        w = perceptron.update(w, x, y, eta)
    return w, count


@epoch.mistake(
    "You let `predict` decide when to update. What does the rule do with a negative example "
    "that is exactly on the boundary?",
    credit=0.75,
)
def predict_decides(w, data, labels, eta):
    count = 0
    for x, y in zip(data, labels):
        if perceptron.predict(w, x) != y:
            w, count = perceptron.update(w, x, y, eta), count + 1
    return w, count


@epoch.mistake("The weights are right, but two things are expected back.", credit=0.5)
def weights_only(w, data, labels, eta):
    return perceptron.epoch(w, data, labels, eta)[0]


@epoch.mistake(
    "Only the last example leaves a trace in the weights. Which weights should each update start "
    "from?",
    credit=0.25,
)
def last_update_only(w, data, labels, eta):
    return perceptron.update(w, data[-1], labels[-1], eta), np.sum(labels * (data @ w) <= 0)


@epoch.mistake(
    "You test each example after its update, which may have put it right. Which weights decide "
    "whether it causes one?",
    credit=0.5,
)
def tests_after_the_update(w, data, labels, eta):
    count = 0
    for x, y in zip(data, labels):
        w = perceptron.update(w, x, y, eta)
        count += y * (w @ x) <= 0
    return w, count


@epoch.mistake(
    "You count every weight that moves. How many updates can one example cause?", credit=0.5
)
def counts_the_weights_moved(w, data, labels, eta):
    count = 0
    for x, y in zip(data, labels):
        before, w = w, perceptron.update(w, x, y, eta)
        count += np.sum(w != before)
    return w, count


@exercise(reference=perceptron.train, needs=["predict", "update", "epoch"], picture="boundary")
def train(rng):
    yield Case("OR, from weights that are all 0", ZERO, CORNERS, OR, 1.0, 20, public=True)
    yield Case("OR, already learned", [-1.0, 2.0, 2.0], CORNERS, OR, 1.0, 5, public=True)
    yield Case("OR, with eta 0.5 and two epochs at most", ZERO, CORNERS, OR, 0.5, 2, public=True)
    twice = [[1.0, 2.0], [1.0, 2.0]]
    yield Case("one point with both labels", [0.0, 0.0], twice, [1, -1], 1.0, 3, public=True)
    yield Case("NAND, with eta 0.5", [1.0, 2.0, -1.0], CORNERS, NAND, 0.5, 40)
    yield Case("AND, with eta 2", [1.0, -3.0, 0.0], CORNERS, AND, 2.0, 40)
    yield Case("already learned", [3.0, -2.0, -2.0], CORNERS, NAND, 1.0, 4)
    yield Case("one epoch at most", [2.0, 1.0, 0.0], CORNERS, AND, 1.0, 1)
    yield Case("stopped before it has learned", ZERO, CORNERS, NAND, 0.5, 4)
    yield Case("the limit falls on the last update", [-4.0, 1.0, 1.0], CORNERS, AND, 1.0, 1)
    yield Case("the limit falls on the clean epoch", [-4.0, 1.0, 1.0], CORNERS, AND, 1.0, 2)
    yield Case("a negative example on the boundary", [-1.0, 1.0, 1.0], CORNERS, AND, 1.0, 30)
    yield Case("XOR, which cannot be learned", [0.5, 1.0, -2.0], CORNERS, XOR, 1.0, 9)
    for count, size, eta in ((6, 2, 0.3), (5, 7, 0.1), (10, 4, 0.5)):
        data, labels = cloud(rng, count, size)
        w = -labels[0] * data[0]  # wrong on the first example
        yield Case(f"{count} examples of size {size}", w, data, labels, eta, 25)


@train.mistake(
    "The epoch without an update is missing from your list. It was run too.", credit=0.75
)
def drops_the_zero(w, data, labels, eta, max_epochs):
    w, updates = perceptron.train(w, data, labels, eta, max_epochs)
    return w, [count for count in updates if count]


@train.mistake(
    "You go on after an epoch without an update. Nothing can change any more.", credit=0.5
)
def never_stops_early(w, data, labels, eta, max_epochs):
    w, updates = perceptron.train(w, data, labels, eta, max_epochs)
    return w, updates + [0] * (max_epochs - len(updates))


@train.mistake("Some data can never be learned. What stops your loop then?", credit=0.5)
def no_limit(w, data, labels, eta, max_epochs):
    updates = []
    while 0 not in updates[-1:]:
        w, count = perceptron.epoch(w, data, labels, eta)
        updates.append(count)
    return w, updates


@train.mistake("You can run one epoch more than `max_epochs`.", credit=0.5)
def one_epoch_too_many(w, data, labels, eta, max_epochs):
    return perceptron.train(w, data, labels, eta, max_epochs + 1)


@train.mistake(
    "You stop when an epoch ends on the weights it began with. Was there no update?", credit=0.75
)
def stops_on_same_weights(w, data, labels, eta, max_epochs):
    updates = []
    for _ in range(max_epochs):
        before = w
        w, count = perceptron.epoch(w, data, labels, eta)
        updates.append(count)
        if np.array_equal(w, before):
            break
    return w, updates


@train.mistake(
    "Every epoch starts again from the first weights. Where should the second start?", credit=0.25
)
def starts_over(w, data, labels, eta, max_epochs):
    w, count = perceptron.epoch(w, data, labels, eta)
    return w, [count] * max_epochs if count else [0]


@train.mistake("Your training is the same whatever `eta` is. Do you pass it on?", credit=0.5)
def eta_not_passed(w, data, labels, eta, max_epochs):
    return perceptron.train(w, data, labels, 1.0, max_epochs)


@train.mistake(
    "You return how many epochs were run. A list is expected, with a count for each.", credit=0.5
)
def number_of_epochs(w, data, labels, eta, max_epochs):
    w, updates = perceptron.train(w, data, labels, eta, max_epochs)
    return w, len(updates)


@train.mistake("You return the total of the updates. How many counts are expected?", credit=0.5)
def total_of_the_updates(w, data, labels, eta, max_epochs):
    w, updates = perceptron.train(w, data, labels, eta, max_epochs)
    return w, sum(updates)


@train.mistake(
    "You stop as soon as every prediction is right. What does the statement wait for before it "
    "stops?",
    credit=0.5,
)
def stops_when_all_are_right(w, data, labels, eta, max_epochs):
    updates = []
    for _ in range(max_epochs):
        w, count = perceptron.epoch(w, data, labels, eta)
        updates.append(count)
        if all(perceptron.predict(w, x) == y for x, y in zip(data, labels)):
            break
    return w, updates


quiz(
    "and_runs",
    Number("epochs_from_a", 11, "Twelve epochs are run, and the last one has no update."),
    Number("epochs_from_b", 8, "Nine epochs are run, and the last one has no update."),
    Number("epochs_from_c", 1, "One update is enough. The second epoch only confirms it."),
    TrueFalse(
        "same_line_from_every_start",
        False,
        "Many lines separate AND, and training stops at the first one that it reaches.",
    ),
)


@exercise(reference=perceptron.updates_by_order, needs=["predict", "update", "epoch", "train"])
def updates_by_order(rng):
    line = [[1.0, 2.0], [1.0, -1.0], [1.0, 1.0]], [1, -1, -1]
    turns = [[1, 2, 0], [0, 1, 2], [2, 0, 1]]
    yield Case("three points, in three orders", [0.0, 0.0], *line, 1.0, 20, turns, public=True)
    yield Case("two epochs at most", [2.0, -1.0], *line, 0.5, 2, turns[::2], public=True)
    mixed = [[1, 2, 3, 0], [2, 0, 3, 1], [3, 2, 1, 0]]
    yield Case("OR, with eta 0.5", [1.0, -1.0, 0.5], CORNERS, OR, 0.5, 20, mixed, public=True)
    yield Case("a single order", [1.0, 0.0, 1.0], CORNERS, NAND, 0.5, 20, mixed[:1])
    yield Case("the same order twice", ZERO, CORNERS, OR, 1.0, 20, [mixed[1]] * 2)
    yield Case("AND, with eta 2", [1.0, -3.0, 0.0], CORNERS, AND, 2.0, 20, mixed)
    yield Case("one epoch at most", [0.5, 1.0, -1.0], CORNERS, NAND, 1.0, 1, mixed)
    yield Case("XOR, which cannot be learned", [0.5, 1.0, -2.0], CORNERS, XOR, 0.5, 4, mixed)
    for count, size, eta in ((6, 2, 0.3), (5, 5, 0.1), (7, 3, 0.5)):
        data, labels = cloud(rng, count, size)
        w = -labels[0] * data[0]  # wrong on the first example
        orders = np.array([rng.permutation(count) for _ in range(4)])
        yield Case(f"{count} examples of size {size}", w, data, labels, eta, 5, orders)


def runs_by_order(w, data, labels, eta, max_epochs, orders):
    """Each run's list of updates."""
    return [perceptron.train(w, data[order], labels[order], eta, max_epochs)[1] for order in orders]


@updates_by_order.mistake(
    "Each run starts from the weights that the last one learned, so two things change at once. "
    "Does your loop overwrite `w`?",
    credit=0.5,
)
def goes_on_from_the_last_run(w, data, labels, eta, max_epochs, orders):
    totals = []
    for order in orders:
        w, updates = perceptron.train(w, data[order], labels[order], eta, max_epochs)
        totals.append(sum(updates))
    return totals


@updates_by_order.mistake(
    "The examples move and their labels stay behind: that is another problem to learn.", credit=0.5
)
def labels_stay_behind(w, data, labels, eta, max_epochs, orders):
    return [sum(perceptron.train(w, data[order], labels, eta, max_epochs)[1]) for order in orders]


@updates_by_order.mistake(
    "Every run sees the examples in their original order. Where do you use each row of `orders`?",
    credit=0.25,
)
def never_reorders(w, data, labels, eta, max_epochs, orders):
    return [sum(perceptron.train(w, data, labels, eta, max_epochs)[1])] * len(orders)


@updates_by_order.mistake(
    "Each order is applied on top of the last one. Does your loop overwrite `data` and `labels`?",
    credit=0.5,
)
def reorders_the_reordered(w, data, labels, eta, max_epochs, orders):
    totals = []
    for order in orders:
        data, labels = data[order], labels[order]
        totals.append(sum(perceptron.train(w, data, labels, eta, max_epochs)[1]))
    return totals


@updates_by_order.mistake(
    "You count each run's epochs. How many updates did they make?", credit=0.5
)
def counts_the_epochs(w, data, labels, eta, max_epochs, orders):
    return [len(run) for run in runs_by_order(w, data, labels, eta, max_epochs, orders)]


@updates_by_order.mistake(
    "You measure the first epoch only. The total is that of a whole training.", credit=0.25
)
def first_epoch_only(w, data, labels, eta, max_epochs, orders):
    return perceptron.updates_by_order(w, data, labels, eta, 1, orders)


@updates_by_order.mistake(
    "Each run gives a list here, with a count for each epoch. One total is expected.", credit=0.5
)
def not_added_up(w, data, labels, eta, max_epochs, orders):
    return runs_by_order(w, data, labels, eta, max_epochs, orders)


@updates_by_order.right
def epoch_by_epoch(w, data, labels, eta, max_epochs, orders):
    totals = np.zeros(len(orders))
    for k, order in enumerate(orders):
        weights = w
        for _ in range(max_epochs):
            weights, count = perceptron.epoch(weights, data[order], labels[order], eta)
            totals[k] += count
    return totals


quiz(
    "order_effect",
    Choice(
        "why_order_matters",
        "c",
        "Each example meets the weights that those before it left, so another order makes other "
        "updates. The points are the same, each is seen once in an epoch, and whole numbers are "
        "not rounded.",
        options="abcd",
    ),
)

quiz(
    "and_steps",
    Choice(
        "reason_at_update_1",
        "c",
        "With w = (-1, 0, 0) every point of the plane scores -1, so none is on a boundary.",
        options="abc",
    ),
    Choice(
        "reason_at_update_7",
        "a",
        "With w = (-3, 1, 0) the boundary is the vertical line x1 = 3, beyond the right edge.",
        options="abc",
    ),
)

quiz(
    "random_starts",
    Number("starts_that_fail", 0, "A line can separate AND, so every start leads to one."),
    Number("most_epochs", 7, "The slowest starts take 7 epochs with an update, then a clean one."),
)

quiz(
    "xnor_run",
    Number("updates_in_last_epoch", 4, "Each of the four examples causes an update."),
    TrueFalse(
        "same_weights_prove_convergence",
        False,
        "The four updates cancel out: the weights come back, and XNOR is still not learned.",
    ),
)
