"""Digit 5 against the rest: cases, known mistakes and typed answers.

Weights and examples are whole numbers, halves or continuous draws, on which right perceptrons
agree exactly.
"""

import numpy as np

from course_lib.authoring import (
    Case,
    Number,
    Seed,
    TrueFalse,
    Uniform,
    exercise,
    quiz,
    recap,
    record,
)
from course_lib.reference import binary, images, perceptron

recap("tp1-images", "binarize")
recap("tp2-perceptron", "predict", "update", "epoch", "train")
record(my_etas=[0.002, 50])


def grey(levels):
    return np.array(levels, dtype=np.uint8)


def examples(*points):
    return np.array([[1.0, *point] for point in points])


def cloud(rng, count, size):
    """Continuous examples, and labels that no line is likely to separate."""
    data = np.column_stack([np.ones(count), rng.normal(size=(count, size - 1))])
    return data, rng.permutation(np.resize([1, -1, -1], count))


@exercise(reference=binary.to_vector)
def to_vector(rng):
    yield Case("two rows of three", [[0, 1, 1], [0, 0, 1]], public=True)
    yield Case("a square", [[0, 1], [0, 0]], public=True)
    yield Case("an image with no lit pixel", [[0, 0]], public=True)
    yield Case("a single dark pixel", [[0]])
    yield Case("a single column", [[0], [1], [0], [0]])
    yield Case("an image that is all lit", np.ones((2, 4), dtype=int))
    yield Case("a tall image", [[0, 1], [1, 1], [0, 0], [1, 0]])
    yield Case("a wide image", [[0, 0, 1, 0, 1], [1, 1, 0, 0, 0]])
    for shape in ((3, 3), (4, 7), (6, 5), (5, 9), (28, 28)):
        yield Case("random pixels", rng.integers(0, 2, shape))


@to_vector.mistake(
    "The constant is there, but at the wrong end. Which weight is the bias?", credit=0.5
)
def constant_last(binary):
    return np.append(binary, 1.0)


@to_vector.mistake("These are the pixels alone. What does every example start with?", credit=0.5)
def no_constant(binary):
    return binary.ravel()


@to_vector.mistake(
    "Every pixel has grown by 1. With an array, `+` adds numbers: it does not join two lists.",
    credit=0.5,
)
def adds_one(binary):
    return [1] + binary.ravel()


@to_vector.mistake("The pixels come column by column. Read them as you read a page.", credit=0.5)
def by_columns(binary):
    return np.append(1.0, binary.T)


@to_vector.mistake(
    "The constant has taken the first pixel's place. It needs a place of its own.", credit=0.5
)
def overwrites_first_pixel(binary):
    return np.append(1.0, binary.ravel()[1:])


@to_vector.mistake(
    "There is room for the constant, but it holds 0. Could the bias then act?", credit=0.5
)
def constant_is_zero(binary):
    return np.append(0.0, binary)


@to_vector.mistake(
    "Every row of the image gets a 1 of its own. How many biases does the model have?", credit=0.25
)
def constant_on_every_row(binary):
    return np.column_stack([np.ones(len(binary)), binary]).ravel()


@exercise(reference=binary.build_data, needs=["binarize", "to_vector"], picture="image")
def build_data(rng):
    pair = grey([[[0, 200, 90], [255, 130, 0]], [[140, 0, 0], [60, 0, 250]]])
    yield Case("two images of 2 by 3", pair, 127, public=True)
    yield Case("the same images, with a higher threshold", pair, 150, public=True)
    yield Case(
        "one image, with a pixel at the threshold", grey([[[99, 100, 101]]]), 100, public=True
    )
    yield Case("a threshold of 0", grey([[[0, 1], [2, 0]], [[1, 0], [0, 255]]]), 0)
    yield Case("a threshold of 255", grey([[[255, 0, 254]], [[3, 255, 255]]]), 255)
    yield Case("a single image", grey([[[10, 250], [128, 127], [0, 126]]]), 127)
    yield Case("images of one pixel", grey([[[5]], [[40]], [[41]], [[0]]]), 40)
    yield Case("a blank image among others", grey([[[9, 0, 80]], [[0, 0, 0]], [[0, 70, 8]]]), 8)
    for shape, threshold in (((3, 4, 5), 127), ((5, 3, 2), 60), ((4, 4, 4), 200), ((2, 6, 7), 90)):
        yield Case("random images", grey(rng.integers(0, 256, shape)), threshold)


@build_data.mistake(
    "The rows still hold grey levels. What happens to each image first?", credit=0.5
)
def not_binarized(images, threshold):
    return [binary.to_vector(image) for image in images]


@build_data.mistake(
    "The result does not depend on `threshold`. Is a number written in its place?", credit=0.5
)
def fixed_threshold(images, threshold):
    return binary.build_data(images, 127)


@build_data.mistake(
    "The first column is 0. If the constant is added first, what does binarizing do to it?",
    credit=0.5,
)
def binarizes_the_constant(stack, threshold):
    return [images.binarize(binary.to_vector(image), threshold) for image in stack]


@build_data.mistake("Each row is one number short. What does every example start with?", credit=0.5)
def rows_without_constant(images, threshold):
    return binary.build_data(images, threshold)[:, 1:]


@build_data.mistake(
    "The examples are joined end to end. Each one should be a row of its own.", credit=0.5
)
def one_long_vector(images, threshold):
    return binary.build_data(images, threshold).ravel()


@build_data.mistake("Only the first image is there. Is `return` inside the loop?", credit=0.25)
def first_image_only(images, threshold):
    return binary.build_data(images[:1], threshold)


@build_data.mistake("A pixel equal to the threshold comes out lit. Should it?", credit=0.75)
def lit_at_the_threshold(images, threshold):
    return [binary.to_vector(image >= threshold) for image in images]


@exercise(reference=binary.binary_labels)
def binary_labels(rng):
    yield Case("the fives among five digits", [5, 0, 4, 5, 9], 5, public=True)
    yield Case("the zeros, with a 1 among the others", [0, 1, 5, 0], 0, public=True)
    yield Case("a digit that is absent", [3, 8, 2], 7, public=True)
    yield Case("the ones", [1, 7, 0, 1, 2, 1], 1)
    yield Case("the zeros", [9, 0, 0, 1, 3], 0)
    yield Case("only that digit", [4, 4, 4], 4)
    yield Case("no such digit", [0, 1, 2, 9], 6)
    yield Case("a single label", [8], 8)
    for positive in (2, 3, 5, 7, 9):
        yield Case("all the digits", rng.permutation(np.arange(10 + positive) % 10), positive)


@binary_labels.mistake(
    "The other digits get 0. What would an update do with a label of 0?", credit=0.5
)
def zero_for_the_rest(labels, positive):
    return labels == positive


@binary_labels.mistake("The two classes are exchanged. Which one is `positive`?", credit=0.5)
def signs_exchanged(labels, positive):
    return -binary.binary_labels(labels, positive)


@binary_labels.mistake(
    "This always looks for the fives. Which argument names the digit?", credit=0.5
)
def always_five(labels, positive):
    return binary.binary_labels(labels, 5)


@binary_labels.mistake(
    "The digit 1 comes out positive too. Once you have written some +1, can you still tell them "
    "from the digit?",
    credit=0.5,
)
def ones_slip_through(labels, positive):
    return np.where((labels == positive) | (labels == 1), 1, -1)


@binary_labels.mistake(
    "The digit that you look for ends up at -1 too. After your first step, does it still equal "
    "`positive`?",
    credit=0.25,
)
def second_step_undoes_the_first(labels, positive):
    signs = labels.copy()
    signs[signs == positive] = 1
    signs[signs != positive] = -1
    return signs


@exercise(reference=binary.init_weights)
def init_weights(rng):
    def draws(label, size, alpha, public=False):
        seed = Seed(int(rng.integers(10_000)))
        return Case(label, size, alpha, seed, public=public, expect=Uniform((size,), 0, alpha))

    yield draws("four weights below 1", 4, 1.0, public=True)
    yield draws("six small weights", 6, 0.01, public=True)
    yield draws("enough weights to fill the range", 300, 5.0, public=True)
    yield draws("a single weight", 1, 0.001)
    yield draws("a few tiny weights", 7, 0.0001)
    for size, alpha in ((200, 1.0), (250, 0.1), (321, 2.0), (400, 0.5), (500, 10.0), (785, 0.02)):
        yield draws("many weights", size, alpha)


@init_weights.mistake("The weights lie between 0 and 1 whatever `alpha` is.", credit=0.5)
def ignores_alpha(size, alpha, rng):
    return rng.random(size)


@init_weights.mistake(
    "The draws do not come from the `rng` that was given, so its seed cannot repeat them. "
    "Use neither `np.random` nor a new generator.",
    credit=0.5,
)
def own_generator(size, alpha, rng):
    return alpha * np.random.default_rng(0).random(size)


@init_weights.mistake("All the weights are equal: one draw was used for all of them.", credit=0.25)
def one_draw(size, alpha, rng):
    return np.full(size, alpha * rng.random())


@init_weights.mistake("There is one weight too many: `size` already counts the bias.", credit=0.5)
def one_too_many(size, alpha, rng):
    return alpha * rng.random(size + 1)


@init_weights.mistake(
    "Some of your weights are negative. In which interval should each draw lie?", credit=0.5
)
def centred_on_zero(size, alpha, rng):
    return alpha * (2 * rng.random(size) - 1)


def judged_cases(rng):
    """Weights, examples and labels, for the two functions that count errors."""
    w, line = [-2.0, 1.0], examples([0], [1], [3], [4], [5])
    yield Case("errors of both kinds", w, line, [-1, 1, -1, -1, 1], public=True)
    yield Case("no error", w, line, [-1, -1, 1, 1, 1], public=True)
    yield Case("scores of exactly 0", w, examples([2], [2], [2], [6]), [-1, -1, 1, 1], public=True)
    yield Case("weights that are all 0", np.zeros(2), line, [1, -1, 1, 1, -1], public=True)
    w, plane = [-1.0, 1.0, -1.0], examples([3, 0], [0, 2], [2, 0], [0, 0], [4, 1], [1, 3], [5, 1])
    yield Case("every example wrong", w, plane, [-1, 1, -1, 1, -1, 1, -1])
    yield Case("every example right", w, plane, [1, -1, 1, -1, 1, -1, 1])
    yield Case("only negative examples", w, plane, [-1] * 7)
    yield Case("only positive examples", w, plane, [1] * 7)
    yield Case("a single example", w, plane[:1], [-1])
    edge = examples([1, 0], [2, 1], [3, 2], [4, 3], [0, -1], [3, 0])
    yield Case("examples on the boundary", w, edge, [-1, 1, -1, -1, 1, 1])
    yield Case("small scores", [0.0, 0.125], examples(*[[1]] * 6, [-1]), [-1] * 5 + [1, -1])
    for count, size in ((20, 4), (33, 6), (49, 9)):
        yield Case("random examples", rng.normal(size=size), *cloud(rng, count, size))


@exercise(reference=binary.count_errors, needs=["predict"])
def count_errors(rng):
    yield from judged_cases(rng)


@count_errors.mistake("This counts the right answers.", credit=0.5)
def counts_successes(w, data, labels):
    return len(labels) - binary.count_errors(w, data, labels)


@count_errors.mistake(
    "This is the share of errors. The function returns how many there are.", credit=0.5
)
def error_rate(w, data, labels):
    return binary.count_errors(w, data, labels) / len(labels)


@count_errors.mistake(
    "Every score of 0 counts as an error here. What does `predict` answer for such a score, and "
    "is that always wrong?",
    credit=0.75,
)
def zero_is_always_wrong(w, data, labels):
    return np.sum(labels * (data @ w) <= 0)


@count_errors.mistake(
    "A score of 0 never counts as an error here. What does `predict` answer for such a score, "
    "and is that always right?",
    credit=0.75,
)
def zero_is_never_wrong(w, data, labels):
    return np.sum(labels * (data @ w) < 0)


@count_errors.mistake(
    "A score of exactly 0 is taken for +1. Look at the rule of `predict`.", credit=0.75
)
def zero_is_positive(w, data, labels):
    return np.sum(np.where(data @ w >= 0, 1, -1) != labels)


@count_errors.mistake(
    "Every negative example counts as an error. Can `False`, which is 0, ever equal a label?",
    credit=0.5,
)
def booleans_against_signs(w, data, labels):
    return np.sum((data @ w > 0) != labels)


@count_errors.mistake(
    "This is the number of updates of an epoch, during which the weights move. Should they move "
    "while you count errors?",
    credit=0.25,
)
def learns_while_counting(w, data, labels):
    return perceptron.epoch(w, data, labels, 1.0)[1]


@count_errors.mistake(
    "You compare the score itself with the label. What turns a score into a prediction?",
    credit=0.25,
)
def scores_against_labels(w, data, labels):
    return np.sum(data @ w != labels)


@exercise(reference=binary.false_positives_negatives, needs=["predict", "count_errors"])
def false_positives_negatives(rng):
    yield from judged_cases(rng)


@false_positives_negatives.mistake(
    "The two counts are exchanged. In 'false positive', 'positive' is what the model said.",
    credit=0.5,
)
def kinds_exchanged(w, data, labels):
    return binary.false_positives_negatives(w, data, labels)[::-1]


@false_positives_negatives.mistake(
    "No false positive is ever found. Which number is the label of a negative example?", credit=0.5
)
def negatives_taken_for_zero(w, data, labels):
    return 0, binary.false_positives_negatives(w, data, labels)[1]


@false_positives_negatives.mistake(
    "This counts all the +1 and all the -1 answers, the right ones too. "
    "Look at the labels as well.",
    credit=0.25,
)
def ignores_the_labels(w, data, labels):
    return np.sum(data @ w > 0), np.sum(data @ w <= 0)


@false_positives_negatives.mistake(
    "Examples with a score of exactly 0 are left out. What does `predict` answer for them?",
    credit=0.75,
)
def drops_zero_scores(w, data, labels):
    return np.sum((data @ w > 0) & (labels < 0)), np.sum((data @ w < 0) & (labels > 0))


@false_positives_negatives.mistake(
    "A negative example with a score of exactly 0 counts as an error here. What does `predict` "
    "answer for it?",
    credit=0.75,
)
def counts_the_updates(w, data, labels):
    moved = labels * (data @ w) <= 0
    return np.sum(moved & (labels < 0)), np.sum(moved & (labels > 0))


@false_positives_negatives.mistake(
    "Whatever is not a false positive counts as a false negative. Where do the right answers go?",
    credit=0.5,
)
def all_the_rest_are_false_negatives(w, data, labels):
    false_positives, _ = binary.false_positives_negatives(w, data, labels)
    return false_positives, len(labels) - false_positives


@exercise(
    reference=binary.learning_curves,
    needs=["predict", "update", "epoch", "train", "count_errors", "false_positives_negatives"],
)
def learning_curves(rng):
    line = examples([2], [1], [0]), [1, -1, -1]
    unseen = examples([3], [0.5], [1.5], [-1]), [1, -1, -1, 1]
    yield Case("a single epoch", [0.0, 0.0], *line, *unseen, 1.0, 1, public=True)
    yield Case("more epochs than are needed", [-2.0, 1.0], *line, *unseen, 1.0, 5, public=True)
    yield Case("small steps from a poor start", [2.0, 1.0], *line, *unseen, 0.5, 3, public=True)
    corners = examples([0, 0], [0, 1], [1, 0], [1, 1])
    around = examples([2, 2], [0, 2], [-1, 1], [1, -1], [2, 0]), [1, 1, -1, -1, 1]
    both, same = (corners, [-1, -1, -1, 1]), (corners, [1, -1, -1, 1])
    yield Case("AND, learned before the end", np.zeros(3), *both, *around, 1.0, 12)
    yield Case("AND, with small steps", [3.5, -1.5, 2.0], *both, *around, 0.25, 9)
    yield Case("AND, learned from the start", [-3.0, 2.0, 2.0], *both, *around, 1.0, 4)
    yield Case("XNOR, which is never learned", [0.0, 2.0, -1.0], *same, *around, 0.5, 6)
    for count, size, eta, n_epochs in (
        (12, 4, 1.0, 1),
        (20, 5, 0.1, 4),
        (15, 7, 0.3, 6),
        (24, 6, 0.05, 7),
        (18, 4, 2.0, 5),
    ):
        sets = *cloud(rng, count, size), *cloud(rng, 17, size)
        yield Case("random examples", rng.normal(size=size), *sets, eta, n_epochs)


def states(w, data, labels, eta, n_epochs):
    """The weights at the start, then after each epoch."""
    return [perceptron.train(w, data, labels, eta, n)[0] for n in range(n_epochs + 1)]


def errors_of(weights, data, labels, valid_data, valid_labels):
    return (
        [binary.count_errors(w, data, labels) for w in weights],
        [binary.count_errors(w, valid_data, valid_labels) for w in weights],
    )


@learning_curves.mistake(
    "Each count is one epoch late. Do you count before the epoch, or after?", credit=0.5
)
def counts_before(w, data, labels, valid_data, valid_labels, eta, n_epochs):
    weights = states(w, data, labels, eta, n_epochs)[:-1]
    return errors_of(weights, data, labels, valid_data, valid_labels)


@learning_curves.mistake(
    "The curves are flat, at the errors of the starting weights. What becomes of the weights "
    "that `epoch` returns?",
    credit=0.25,
)
def never_learns(w, data, labels, valid_data, valid_labels, eta, n_epochs):
    return errors_of([w] * n_epochs, data, labels, valid_data, valid_labels)


@learning_curves.mistake(
    "The curves repeat the first epoch. Which weights should the second epoch start from?",
    credit=0.25,
)
def restarts(w, data, labels, valid_data, valid_labels, eta, n_epochs):
    weights = states(w, data, labels, eta, 1)[1:] * n_epochs
    return errors_of(weights, data, labels, valid_data, valid_labels)


@learning_curves.mistake(
    "The first list holds the numbers of updates. Those were made while the weights were still "
    "moving: how many errors are left once the epoch is over?",
    credit=0.5,
)
def updates_for_errors(w, data, labels, valid_data, valid_labels, eta, n_epochs):
    weights = states(w, data, labels, eta, n_epochs)
    updates = [perceptron.epoch(start, data, labels, eta)[1] for start in weights[:-1]]
    return updates, errors_of(weights[1:], data, labels, valid_data, valid_labels)[1]


@learning_curves.mistake(
    "The weights also learn from the validation set. That set is only there to be counted on.",
    credit=0.25,
)
def learns_on_validation(w, data, labels, valid_data, valid_labels, eta, n_epochs):
    everything = np.vstack([data, valid_data]), np.append(labels, valid_labels)
    weights = states(w, *everything, eta, n_epochs)[1:]
    return errors_of(weights, data, labels, valid_data, valid_labels)


@learning_curves.mistake(
    "The lists stop after an epoch with no update. How long should they be?", credit=0.75
)
def stops_early(w, data, labels, valid_data, valid_labels, eta, n_epochs):
    run = len(perceptron.train(w, data, labels, eta, n_epochs)[1])
    return binary.learning_curves(w, data, labels, valid_data, valid_labels, eta, run)


@learning_curves.mistake("The two lists are right, but exchanged.", credit=0.5)
def lists_exchanged(w, data, labels, valid_data, valid_labels, eta, n_epochs):
    return binary.learning_curves(w, data, labels, valid_data, valid_labels, eta, n_epochs)[::-1]


@learning_curves.mistake(
    "The curves are flat, at the errors of the final weights. When should each count be made?",
    credit=0.25,
)
def trains_to_the_end_first(w, data, labels, valid_data, valid_labels, eta, n_epochs):
    weights = states(w, data, labels, eta, n_epochs)[-1:] * n_epochs
    return errors_of(weights, data, labels, valid_data, valid_labels)


@learning_curves.mistake(
    "More and more epochs go by between two counts. How many should each turn of your loop run?",
    credit=0.5,
)
def ever_longer_rounds(w, data, labels, valid_data, valid_labels, eta, n_epochs):
    weights = []
    for length in range(1, n_epochs + 1):
        w, _ = perceptron.train(w, data, labels, eta, length)
        weights.append(w)
    return errors_of(weights, data, labels, valid_data, valid_labels)


@learning_curves.mistake(
    "These are shares of errors. What does the statement ask the two lists to hold?", credit=0.5
)
def error_rates(w, data, labels, valid_data, valid_labels, eta, n_epochs):
    train, valid = binary.learning_curves(w, data, labels, valid_data, valid_labels, eta, n_epochs)
    return np.divide(train, len(labels)), np.divide(valid, len(valid_labels))


@exercise(
    reference=binary.curves_by_rate,
    needs=["predict", "update", "epoch", "train", "count_errors", "learning_curves"],
)
def curves_by_rate(rng):
    line = examples([2], [1], [0]), [1, -1, -1]
    unseen = examples([3], [0.5], [1.5], [-1]), [1, -1, -1, 1]
    yield Case("three rates", [2.0, 1.0], *line, *unseen, [1.0, 0.25, 2.0], 4, public=True)
    yield Case("a single rate", [2.0, 1.0], *line, *unseen, [0.5], 3, public=True)
    yield Case("a single epoch", [1.0, 2.0], *line, *unseen, [0.125, 4.0, 1.0], 1)
    yield Case("the same rate twice", [3.0, -1.0], *line, *unseen, [0.5, 0.5], 3)
    yield Case("more epochs than are needed", [-2.0, 0.5], *line, *unseen, [0.5, 0.25], 5)
    for count, size, etas, n_epochs in (
        (8, 3, [0.3], 2),
        (9, 4, [2.0, 0.01, 0.2], 2),
        (7, 5, [0.02, 1.0], 3),
        (8, 4, [5.0, 0.5, 0.1, 0.01], 2),
    ):
        sets = *cloud(rng, count, size), *cloud(rng, 10, size)
        yield Case("random examples", rng.normal(size=size), *sets, etas, n_epochs)


@curves_by_rate.mistake(
    "Each run starts from the weights that the last one learned, so two things change at once. "
    "Which weights should every run start from?",
    credit=0.5,
)
def goes_on_from_the_last_run(w, data, labels, valid_data, valid_labels, etas, n_epochs):
    runs = []
    for eta in etas:
        weights = states(w, data, labels, eta, n_epochs)[1:]
        runs.append(errors_of(weights, data, labels, valid_data, valid_labels))
        w = weights[-1]
    return tuple(zip(*runs))


@curves_by_rate.mistake("Every run uses the first rate. What changes in your loop?", credit=0.25)
def one_rate_for_all(w, data, labels, valid_data, valid_labels, etas, n_epochs):
    same = [etas[0]] * len(etas)
    return binary.curves_by_rate(w, data, labels, valid_data, valid_labels, same, n_epochs)


@curves_by_rate.mistake("Only the first rate is tried. Is `return` inside the loop?", credit=0.25)
def first_rate_only(w, data, labels, valid_data, valid_labels, etas, n_epochs):
    return binary.curves_by_rate(w, data, labels, valid_data, valid_labels, etas[:1], n_epochs)


@curves_by_rate.mistake(
    "Both lists are measured on the training set. Where does the validation set come in?",
    credit=0.5,
)
def validates_on_the_training_set(w, data, labels, valid_data, valid_labels, etas, n_epochs):
    return binary.curves_by_rate(w, data, labels, data, labels, etas, n_epochs)


@curves_by_rate.mistake(
    "You return a pair for each rate. One pair is expected: all the training curves, then all "
    "the validation curves.",
    credit=0.75,
)
def a_pair_for_each_rate(w, data, labels, valid_data, valid_labels, etas, n_epochs):
    sets = data, labels, valid_data, valid_labels
    return [binary.learning_curves(w, *sets, eta, n_epochs) for eta in etas]


@curves_by_rate.mistake(
    "The curves are joined end to end. Each should stay a list of its own: `append` does that, "
    "and `+=` does not.",
    credit=0.5,
)
def curves_end_to_end(w, data, labels, valid_data, valid_labels, etas, n_epochs):
    both = binary.curves_by_rate(w, data, labels, valid_data, valid_labels, etas, n_epochs)
    return np.ravel(both[0]), np.ravel(both[1])


@curves_by_rate.right
def one_array(w, data, labels, valid_data, valid_labels, etas, n_epochs):
    sets = data, labels, valid_data, valid_labels
    return np.stack([binary.learning_curves(w, *sets, eta, n_epochs) for eta in etas], axis=1)


quiz(
    "baseline",
    Number(
        "baseline_errors",
        95,
        "Answering 'no' is wrong on the fives alone, and the validation set has 95 of them.",
    ),
    Number(
        "baseline_accuracy",
        90.5,
        "It is right on the 905 other images out of 1000, without having learned anything.",
        tolerance=0.06,
    ),
)

quiz(
    "choosing",
    Number(
        "eta_at_the_end",
        0.2,
        "After 40 epochs, eta 0.1, 0.2, 0.5 and 1 leave 50, 45, 50 and 54 validation errors.",
    ),
    Number(
        "eta_overall",
        1,
        "The lowest point of the four validation curves is 38 errors, with eta 1 after 2 epochs.",
    ),
    Number(
        "epochs_overall",
        2,
        "The 38 errors are at index 1 of the list, and index 0 is the count after one epoch.",
    ),
    TrueFalse(
        "curves_fall_together",
        False,
        "With eta 1, from epoch 1 to epoch 40, training errors go from 39 to 0 while "
        "validation errors go from 47 to 54.",
    ),
)

quiz(
    "kinds_of_error",
    Number("fives_missed", 18.95, "There are 18 false negatives for 95 fives.", tolerance=1),
    Number(
        "others_accepted", 3.98, "There are 36 false positives for 905 other digits.", tolerance=1
    ),
)

quiz(
    "from_zero",
    Number("epochs_with_an_update", 33, "34 epochs are run, and the last one has no update."),
    Number(
        "errors_with_eta_8",
        53,
        "From w = 0, eta scales the weights and changes no prediction: 53 errors, as with eta 1.",
    ),
)
