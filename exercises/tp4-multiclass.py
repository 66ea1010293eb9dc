"""Ten digits by softmax regression: cases, known mistakes and typed answers.

Scores stay small except in `infer`, and runs are short, so that right answers agree closely.
"""

import numpy as np

from course_lib.authoring import (
    Between,
    Case,
    Choice,
    Number,
    Seed,
    Uniform,
    exercise,
    quiz,
    recap,
    record,
)
from course_lib.reference import information, multiclass

recap("entropy", "stable_softmax")
recap("tp1-images", "binarize")
recap("tp3-binary", "to_vector", "build_data")
record(pile_sizes=[10, 100, 500, 2000])

# One pixel and three classes.
ZEROS = np.zeros((2, 3))
SMALL = np.array([[1.0, 0.0, 0.0], [0.0, 2.0, -1.0]])


def examples(rng, count, size):
    return np.column_stack([np.ones(count), rng.normal(size=(count, size - 1))])


@exercise(reference=multiclass.one_hot)
def one_hot(rng):
    yield Case("class 2 of four", 2, 4, public=True)
    yield Case("the first of three classes", 0, 3, public=True)
    yield Case("the digit 7", 7, 10, public=True)
    yield Case("the digit 0", 0, 10)
    yield Case("the digit 9", 9, 10)
    yield Case("a single class", 0, 1)
    yield Case("the second of two classes", 1, 2)
    yield Case("the last of 26 letters", 25, 26)
    for n_classes in (5, 6, 8, 13):
        yield Case("some class", int(rng.integers(1, n_classes - 1)), n_classes)


@one_hot.mistake("The 1 is one place too early. Classes, like indices, start at 0.", credit=0.5)
def one_place_early(label, n_classes):
    return np.eye(n_classes)[label - 1]


@one_hot.mistake("The vector always has ten entries. Which argument gives its length?", credit=0.5)
def always_ten(label, n_classes):
    return np.eye(10)[label] if label < 10 else np.zeros(10)


@one_hot.mistake(
    "The other classes get -1, as a perceptron's labels do. Is that a probability?", credit=0.5
)
def minus_ones(label, n_classes):
    return 2 * multiclass.one_hot(label, n_classes) - 1


@one_hot.mistake(
    "The vector stops at the label. The classes after it need an entry too.", credit=0.5
)
def stops_at_the_label(label, n_classes):
    return multiclass.one_hot(label, label + 1)


@exercise(reference=multiclass.infer, needs=["stable_softmax"])
def infer(rng):
    yield Case("weights that are all 0", ZEROS, [1.0, 1.0], public=True)
    yield Case("a lit pixel", SMALL, [1.0, 1.0], public=True)
    yield Case("a dark pixel, which leaves the biases", SMALL, [1.0, 0.0], public=True)
    yield Case("a square matrix", [[0.0, 1.0], [3.0, 0.0]], [1.0, 1.0], public=True)
    yield Case("scores of 1000 and 1001", [[0.0, 1.0], [500.0, 500.0]], [1.0, 2.0], public=True)
    yield Case("very high scores", [[1.0, 0.0, 2.0], [900.0, 900.0, 900.0]], [1.0, 1.0])
    yield Case("very low scores", [[1.0, 0.0, 3.0], [-999.0, -999.0, -999.0]], [1.0, 1.0])
    yield Case(
        "scores far apart", [[0.0, 0.0, 0.0, 1.0], [-500.0, 499.0, -500.0, 499.0]], [1.0, 2.0]
    )
    yield Case("a blank image", rng.normal(size=(4, 5)), [1.0, 0.0, 0.0, 0.0])
    yield Case("binary pixels", rng.normal(size=(6, 10)), [1.0, 0.0, 1.0, 1.0, 0.0, 1.0])
    for shape in ((4, 2), (5, 5), (3, 7), (12, 4)):
        yield Case("random weights", rng.normal(size=shape), examples(rng, 1, shape[0])[0])


@infer.mistake("These are the scores. What turns scores into probabilities?", credit=0.25)
def returns_scores(W, x):
    return x @ W


@infer.mistake(
    "This is the winning class. `infer` gives a probability to every class.", credit=0.25
)
def returns_the_class(W, x):
    return np.argmax(x @ W)


@infer.mistake(
    "This is right until the scores are large, and then `exp` overflows. What can you do to all "
    "the scores without changing their softmax?",
    credit=0.5,
)
def overflows(W, x):
    return np.exp(x @ W) / np.exp(x @ W).sum()


@infer.mistake("Row 0 of `W` has no effect here. What does it hold?", credit=0.5)
def without_biases(W, x):
    return information.stable_softmax(x[1:] @ W[1:])


@infer.mistake(
    "The biases count twice. What does the constant at the start of `x` already do?", credit=0.5
)
def biases_twice(W, x):
    return information.stable_softmax(x @ W + W[0])


@infer.mistake(
    "The product is the wrong way round. A class is a column of `W`, not a row.", credit=0.5
)
def classes_as_rows(W, x):
    return information.stable_softmax(W @ x)


@infer.mistake(
    "You divide the scores themselves by their total. What makes them all positive first?",
    credit=0.25,
)
def shares_of_the_scores(W, x):
    return x @ W / np.sum(x @ W)


@exercise(reference=multiclass.init_matrix)
def init_matrix(rng):
    def draws(label, n_pixels, n_classes, public=False):
        seed = Seed(int(rng.integers(10_000)))
        expect = Uniform((n_pixels + 1, n_classes), 0, 1 / n_pixels)
        return Case(label, n_pixels, n_classes, seed, public=public, expect=expect)

    yield draws("four pixels and three classes", 4, 3, public=True)
    yield draws("ten pixels and two classes", 10, 2, public=True)
    yield draws("enough weights to fill the range", 2, 100, public=True)
    yield draws("a single pixel", 1, 150)
    yield draws("a few pixels and many classes", 3, 120)
    for n_pixels, n_classes in ((5, 4), (20, 10), (49, 5), (100, 3), (12, 26), (784, 10)):
        yield draws("a larger model", n_pixels, n_classes)


@init_matrix.mistake("One row is missing. Which weights belong to no pixel?", credit=0.5)
def no_bias_row(n_pixels, n_classes, rng):
    return rng.random((n_pixels, n_classes)) / n_pixels


@init_matrix.mistake("Rows and columns are exchanged. Each class has a column.", credit=0.5)
def transposed(n_pixels, n_classes, rng):
    return multiclass.init_matrix(n_pixels, n_classes, rng).T


@init_matrix.mistake("The weights are too large. What are the draws divided by?", credit=0.5)
def not_divided(n_pixels, n_classes, rng):
    return rng.random((n_pixels + 1, n_classes))


@init_matrix.mistake(
    "The weights are a little too small. Do you divide by the number of rows, or of pixels?",
    credit=0.5,
)
def divided_by_rows(n_pixels, n_classes, rng):
    return rng.random((n_pixels + 1, n_classes)) / (n_pixels + 1)


@init_matrix.mistake(
    "The draws do not come from the `rng` that was given, so its seed cannot repeat them. "
    "Use neither `np.random` nor a new generator.",
    credit=0.5,
)
def own_generator(n_pixels, n_classes, rng):
    return multiclass.init_matrix(n_pixels, n_classes, np.random.default_rng(0))


@exercise(reference=multiclass.softmax_update, needs=["stable_softmax", "one_hot", "infer"])
def softmax_update(rng):
    yield Case("weights that are all 0", ZEROS, [1.0, 1.0], 2, 3.0, public=True)
    yield Case("a dark pixel", ZEROS, [1.0, 0.0], 0, 1.5, public=True)
    yield Case("an input of 2", ZEROS, [1.0, 2.0], 1, 0.75, public=True)
    yield Case("an example that is already classified well", SMALL, [1.0, 1.0], 1, 1.0, public=True)
    yield Case("a confident error", 3 * SMALL, [1.0, 1.0], 2, 0.5)
    yield Case("a confident success", 3 * SMALL, [1.0, 1.0], 1, 0.5)
    yield Case("a blank image", rng.normal(size=(4, 3)), [1.0, 0.0, 0.0, 0.0], 0, 0.2)
    yield Case("binary pixels", rng.normal(size=(6, 10)), [1.0, 0.0, 1.0, 1.0, 0.0, 1.0], 9, 0.01)
    for shape, label, eta in (
        ((4, 2), 0, 1.0),
        ((5, 5), 3, 0.1),
        ((3, 7), 6, 0.3),
        ((9, 4), 1, 0.02),
        ((7, 12), 11, 2.0),
    ):
        W, x = rng.normal(size=shape) / 2, examples(rng, 1, shape[0])[0]
        yield Case("random weights", W, x, label, eta)


@softmax_update.mistake(
    "The step goes the wrong way: the true class becomes less likely.", credit=0.5
)
def wrong_way(W, x, label, eta):
    return multiclass.softmax_update(W, x, label, -eta)


@softmax_update.mistake(
    "The direction is right, but the step does not depend on `eta`.", credit=0.5
)
def ignores_eta(W, x, label, eta):
    return multiclass.softmax_update(W, x, label, 1.0)


@softmax_update.mistake(
    "Nothing moves when the right class already wins. That was the perceptron's rule: does this "
    "formula have an 'if'?",
    credit=0.5,
)
def only_on_errors(W, x, label, eta):
    return (
        W
        if (x @ W)[label] > np.delete(x @ W, label).max()
        else multiclass.softmax_update(W, x, label, eta)
    )


@softmax_update.mistake(
    "Only the true class's column moves. What should happen to its rivals?", credit=0.25
)
def one_column(W, x, label, eta):
    return np.where(np.arange(W.shape[1]) == label, multiclass.softmax_update(W, x, label, eta), W)


@softmax_update.mistake(
    "The step uses the scores where the formula has the probabilities.", credit=0.5
)
def with_scores(W, x, label, eta):
    return W - eta * np.outer(x, x @ W - multiclass.one_hot(label, W.shape[1]))


@softmax_update.mistake("Row 0 does not move. The biases learn like any other weight.", credit=0.5)
def frozen_biases(W, x, label, eta):
    return np.vstack([W[:1], multiclass.softmax_update(W, x, label, eta)[1:]])


@softmax_update.mistake(
    "The label itself is subtracted from every probability. Which vector stands for it?", credit=0.5
)
def label_as_a_number(W, x, label, eta):
    return W - eta * np.outer(x, multiclass.infer(W, x) - label)


@softmax_update.mistake(
    "Only the true class and the winning class move, as in a perceptron. What does the formula "
    "compare with the target?",
    credit=0.25,
)
def winner_for_probabilities(W, x, label, eta):
    classes = np.eye(W.shape[1])
    return W - eta * np.outer(x, classes[np.argmax(x @ W)] - classes[label])


@softmax_update.mistake(
    "Every row moves by the same amount, even that of a dark pixel. Where is the input in the "
    "formula?",
    credit=0.25,
)
def ignores_the_inputs(W, x, label, eta):
    return W - eta * (multiclass.infer(W, x) - multiclass.one_hot(label, W.shape[1]))


@softmax_update.mistake(
    "The first column is right, but the next ones use probabilities that it has already changed. "
    "How many times should they be computed?",
    credit=0.5,
)
def infers_again_for_each_class(W, x, label, eta):
    W = W.copy()
    for k in range(W.shape[1]):
        W[:, k] -= eta * x * (multiclass.infer(W, x)[k] - (k == label))
    return W


@softmax_update.mistake(
    "Right for binary pixels, but a row moves only if its input is exactly 1. How far should an "
    "input of 2 move its row?",
    credit=0.5,
)
def moves_lit_rows_only(W, x, label, eta):
    gap = multiclass.infer(W, x) - multiclass.one_hot(label, W.shape[1])
    return W - eta * np.outer(x == 1, gap)


@exercise(
    reference=multiclass.softmax_epoch,
    needs=["stable_softmax", "one_hot", "infer", "softmax_update"],
    tolerance=1e-8,
)
def softmax_epoch(rng):
    dark, lit = [1.0, 0.0], [1.0, 1.0]
    yield Case("a single example", ZEROS, [lit], [2], 3.0, public=True)
    yield Case("two examples", ZEROS, [dark, lit], [0, 1], 1.5, public=True)
    yield Case("three examples", SMALL, [lit, dark, lit], [1, 2, 0], 0.5, public=True)
    yield Case("one example, already classified well", SMALL, [lit], [1], 0.25)
    yield Case("the same example three times", ZEROS, [lit] * 3, [1] * 3, 0.5)
    yield Case("one image with two labels", SMALL, [lit, lit], [2, 0], 1.0)
    for count, shape, eta in (
        (2, (4, 2), 0.5),
        (4, (4, 4), 0.2),
        (5, (6, 10), 0.1),
        (12, (5, 3), 0.02),
        (20, (8, 5), 0.01),
        (30, (3, 6), 0.005),
    ):
        labels = rng.permutation(np.arange(count) % shape[1])
        W, data = rng.normal(size=shape) / 2, examples(rng, count, shape[0])
        yield Case("random examples", W, data, labels, eta)


@softmax_epoch.mistake("Only the first example is learned. Is `return` inside the loop?")
def first_example_only(W, data, labels, eta):
    return multiclass.softmax_update(W, data[0], labels[0], eta)


@softmax_epoch.mistake(
    "Only the last example leaves a trace. Which matrix should each update start from?"
)
def last_example_only(W, data, labels, eta):
    return multiclass.softmax_update(W, data[-1], labels[-1], eta)


@softmax_epoch.mistake(
    "The weights come back as they were. What becomes of the matrix that `softmax_update` returns?"
)
def updates_thrown_away(W, data, labels, eta):
    return W


@softmax_epoch.mistake(
    "Every step is computed from the starting weights. Each example should meet the weights that "
    "the previous one left.",
    credit=0.25,
)
def all_at_once(W, data, labels, eta):
    return W + sum(
        multiclass.softmax_update(W, x, label, eta) - W for x, label in zip(data, labels)
    )


@softmax_epoch.mistake(
    "The matrix is right, but it comes with a count, as the perceptron's did. Is there anything "
    "to count here?",
    credit=0.5,
)
def also_returns_a_count(W, data, labels, eta):
    return multiclass.softmax_epoch(W, data, labels, eta), len(data)


@softmax_epoch.mistake(
    "You skip the examples that are already classified well, as a perceptron would. Which "
    "examples cause an update here?",
    credit=0.5,
)
def skips_right_answers(W, data, labels, eta):
    for x, label in zip(data, labels):
        if np.argmax(x @ W) != label:
            W = multiclass.softmax_update(W, x, label, eta)
    return W


@exercise(reference=multiclass.classify, needs=["stable_softmax", "infer"], integers=True)
def classify(rng):
    yield Case("a dark pixel, then a lit one", SMALL, [[1.0, 0.0], [1.0, 1.0]], public=True)
    yield Case("a single example", SMALL, [[1.0, -2.0]], public=True)
    inputs = [[1.0, 3.0], [1.0, 0.25], [1.0, -3.0], [1.0, 1.0]]
    yield Case("four examples", SMALL, inputs, public=True)
    yield Case("scores that are all negative", SMALL - [[20.0], [0.0]], inputs[::-1])
    yield Case("one row", SMALL, [[1.0, 4.0]])
    yield Case("close scores", SMALL / 1000, inputs[:3])
    yield Case("the biases decide", [[0.0, 1.0, 9.0], [2.0, 1.0, 0.0]], [*inputs, [1.0, 6.0]])
    for count, shape in ((6, (4, 2)), (7, (7, 7)), (9, (6, 10)), (15, (5, 4)), (20, (9, 12))):
        yield Case("random examples", rng.normal(size=shape), examples(rng, count, shape[0]))


@classify.mistake("These are all the probabilities. Each example should get one class.")
def returns_probabilities(W, data):
    return [multiclass.infer(W, x) for x in data]


@classify.mistake("This is how high the best probability is. Which class has it?", credit=0.25)
def returns_the_maximum(W, data):
    return [multiclass.infer(W, x).max() for x in data]


@classify.mistake(
    "This finds the best example for each class, not the best class for each example. "
    "Check `axis`.",
    credit=0.5,
)
def wrong_axis(W, data):
    return np.argmax(data @ W, axis=0)


@classify.mistake(
    "This is one position in the whole table. Each row needs its own answer.", credit=0.5
)
def no_axis(W, data):
    return np.argmax(data @ W)


def labelled(rng, count, truth):
    """Examples whose labels a model can learn, so that its training shows in its errors."""
    data = examples(rng, count, len(truth))
    return data, multiclass.classify(truth, data)


@exercise(
    reference=multiclass.errors_by_order,
    needs=["stable_softmax", "one_hot", "infer", "softmax_update", "softmax_epoch", "classify"],
)
def errors_by_order(rng):
    dark, lit = [1.0, 0.0], [1.0, 1.0]
    training = [dark, lit, lit], [0, 1, 2]
    validation = [dark, dark, lit, lit, lit, lit], [0, 2, 1, 1, 1, 2]
    yield Case("one order", SMALL, *training, *validation, 2.0, [[0, 1, 2]], public=True)
    yield Case(
        "two orders", SMALL, *training, *validation, 2.0, [[0, 1, 2], [2, 0, 1]], public=True
    )
    line = [[1.0, value] for value in (-2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5, 2.0)]
    validation = line, [2, 2, 2, 0, 0, 1, 1, 1]
    training = [line[1], line[3], line[5], line[7]], [2, 0, 1, 1]
    orders = [[3, 2, 1, 0], [0, 2, 3, 1], [1, 0, 3, 2]]
    yield Case("three orders", -SMALL, *training, *validation, 2.0, orders, public=True)
    yield Case("the same order twice", -SMALL, *training, *validation, 0.25, [[2, 0, 3, 1]] * 2)
    for count, shape, eta, n_orders in (
        (5, (3, 2), 1.0, 4),
        (5, (4, 6), 1.5, 3),
        (6, (3, 3), 0.5, 3),
        (6, (4, 4), 1.0, 2),
        (7, (3, 5), 0.7, 3),
        (8, (4, 3), 0.3, 3),
        (8, (5, 4), 0.6, 3),
    ):
        W, truth = rng.normal(size=(2, *shape))
        sets = *labelled(rng, count, truth), *labelled(rng, 30, truth)
        orders = [rng.permutation(count).tolist() for _ in range(n_orders)]
        yield Case("random orders", W, *sets, eta, orders)


def count_errors(W, data, labels):
    return np.sum(multiclass.classify(W, data) != labels)


@errors_by_order.right
def one_update_at_a_time_and_ties_the_other_way(
    W, data, labels, valid_data, valid_labels, eta, orders
):
    errors = np.zeros(len(orders))
    for n, order in enumerate(orders):
        trained = W.copy()
        for i in order:
            trained -= eta * np.outer(
                data[i], multiclass.infer(trained, data[i]) - np.eye(W.shape[1])[labels[i]]
            )
        errors[n] = count_errors(trained[:, ::-1], valid_data, W.shape[1] - 1 - valid_labels)
    return errors


@errors_by_order.mistake(
    "Each run goes on from the weights that the last one left, so more than the order varies. "
    "Where should each run start?",
    credit=0.25,
)
def goes_on_training(W, data, labels, valid_data, valid_labels, eta, orders):
    errors = []
    for order in orders:
        W = multiclass.softmax_epoch(W, data[order], labels[order], eta)
        errors.append(count_errors(W, valid_data, valid_labels))
    return errors


@errors_by_order.mistake(
    "The examples move, but their labels stay behind. Does each image still have its own label?",
    credit=0.5,
)
def labels_stay(W, data, labels, valid_data, valid_labels, eta, orders):
    models = [multiclass.softmax_epoch(W, data[order], labels, eta) for order in orders]
    return [count_errors(model, valid_data, valid_labels) for model in models]


@errors_by_order.mistake(
    "Each order is applied to examples that the last one has already moved. "
    "Do `data` and `labels` still hold what you were given?",
    credit=0.5,
)
def reorders_the_reordered(W, data, labels, valid_data, valid_labels, eta, orders):
    errors = []
    for order in orders:
        data, labels = data[order], labels[order]
        trained = multiclass.softmax_epoch(W, data, labels, eta)
        errors.append(count_errors(trained, valid_data, valid_labels))
    return errors


@errors_by_order.mistake("Every run takes the examples as they were given. Where is `order` used?")
def ignores_the_order(W, data, labels, valid_data, valid_labels, eta, orders):
    trained = multiclass.softmax_epoch(W, data, labels, eta)
    return [count_errors(trained, valid_data, valid_labels)] * len(orders)


@errors_by_order.mistake(
    "These errors are on the examples that the model learned from. Which set should judge it?",
    credit=0.5,
)
def on_the_training_set(W, data, labels, valid_data, valid_labels, eta, orders):
    return multiclass.errors_by_order(W, data, labels, data, labels, eta, orders)


@errors_by_order.mistake(
    "These are the errors of the starting weights. Which matrix should be measured?"
)
def measures_the_start(W, data, labels, valid_data, valid_labels, eta, orders):
    return [count_errors(W, valid_data, valid_labels)] * len(orders)


@errors_by_order.mistake("These are shares of the validation set. Count the errors.", credit=0.5)
def shares(W, data, labels, valid_data, valid_labels, eta, orders):
    errors = multiclass.errors_by_order(W, data, labels, valid_data, valid_labels, eta, orders)
    return np.array(errors) / len(valid_labels)


quiz(
    "sorting",
    Choice(
        "why_it_fails",
        "c",
        "The epoch ends on about 500 nines. Each raises class 9 and lowers its rivals, on pixels "
        "that all digits share, and nothing corrects that. Sorted the other way, the same images "
        "give a model that mostly answers 0. It fails on its training images too.",
        options="abcd",
    ),
)

quiz(
    "by_hand",
    Number(
        "true_class_change",
        0.15,
        "The change is -eta x (p - 1) = -0.2 × 1 × (0.25 - 1) = +0.15.",
        tolerance=0.001,
    ),
    Number(
        "rival_change",
        -0.12,
        "The change is -eta x (p - 0) = -0.2 × 1 × 0.6 = -0.12.",
        tolerance=0.001,
    ),
    Number("dark_pixel_change", 0, "The change is proportional to the pixel, which is 0."),
    Number("n_weights", 7850, "785 rows (784 pixels and the biases) times 10 columns."),
)

quiz(
    "training",
    Choice(
        "last_five_epochs",
        "b",
        "Training errors keep falling, while validation errors stay near 9 %: the model is "
        "mostly learning what is particular to its training images.",
        options="abcd",
    ),
    Number(
        "error_percentage",
        Between(8.6, 9.4),
        "About 90 of the 1000 validation images are misread after 10 epochs: 9 %.",
    ),
)

quiz(
    "shifting",
    Number(
        "shift_for_half",
        3,
        "About a third of the digits are misread at 2 pixels, and more than half at 3.",
    ),
)
