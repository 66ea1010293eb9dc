import numpy as np

from course_lib.authoring import Between, Case, Number, TrueFalse, exercise, quiz, recap, record
from course_lib.reference import evaluation
from course_lib.reference.multiclass import classify, infer, softmax_epoch

recap("entropy", "stable_softmax")
recap("tp1-images", "binarize")
recap("tp3-binary", "to_vector", "build_data")
recap(
    "tp4-multiclass",
    "one_hot",
    "infer",
    "init_matrix",
    "softmax_update",
    "softmax_epoch",
    "classify",
)
record(chosen_eta=0.02, extra_etas=[0.001, 0.003], extra_size=20)


def random_model(rng, n_examples, n_pixels, n_classes):
    """W, data and labels. Scores stay within 3 of zero, so no probability is tiny."""
    W = rng.uniform(-3, 3, (n_pixels + 1, n_classes)) / (n_pixels + 1)
    data = np.column_stack([np.ones(n_examples), rng.random((n_examples, n_pixels))])
    return W, data, rng.integers(n_classes, size=n_examples)


# The tolerance admits an epsilon of 1e-12 inside the logarithm.
@exercise(
    reference=evaluation.mean_log_likelihood,
    needs=["stable_softmax", "one_hot", "infer"],
    tolerance=1e-7,
)
def mean_log_likelihood(rng):
    W = np.log([[2.0, 1.0, 1.0], [1.0, 1.0, 5.0]])
    yield Case("the worked example", W, [[1.0, 0.0], [1.0, 1.0]], [0, 1], public=True)
    yield Case("a single example", W, [[1.0, 1.0]], [2], public=True)
    yield Case(
        "zero weights and ten classes",
        np.zeros((2, 10)),
        [[1.0, 0.0], [1.0, 1.0], [1.0, 1.0]],
        [7, 0, 7],
        public=True,
    )
    yield Case(
        "400 examples, each of probability 1/10",
        np.zeros((1, 10)),
        np.ones((400, 1)),
        np.arange(400) % 10,
        public=True,
    )
    yield Case("one example, classified wrongly", [[2.0, -1.0], [0.5, 1.0]], [[1.0, 1.0]], [1])
    yield Case(
        "sure and right answers", [[4.0, -4.0], [-9.0, 9.0]], [[1.0, 0.0], [1.0, 1.0]], [0, 1]
    )
    yield Case("a sure and wrong answer", [[3.0, -3.0], [1.0, 0.0]], [[1.0, 1.0]] * 2, [1, 0])
    W, data, _ = random_model(rng, 5, 3, 6)
    yield Case("examples that all belong to class 0", W, data, [0] * 5)
    yield Case("examples that all belong to the last class", W, data, [5] * 5)
    yield Case("as many examples as classes and inputs", *random_model(rng, 4, 3, 4))
    yield Case("two classes", *random_model(rng, 9, 5, 2))
    yield Case("twelve classes", *random_model(rng, 7, 4, 12))
    yield Case("ten classes and 20 pixels", *random_model(rng, 15, 20, 10))
    yield Case("500 examples", *random_model(rng, 500, 1, 8))


def likelihoods(W, data, labels):
    return np.array([infer(W, x)[label] for x, label in zip(data, labels)])


@mean_log_likelihood.mistake(
    "This is the mean cross-entropy, a loss. What is the sign of the logarithm of a probability?",
    credit=0.5,
)
def cross_entropy(W, data, labels):
    return -evaluation.mean_log_likelihood(W, data, labels)


@mean_log_likelihood.mistake(
    "The size of your value grows with the number of examples. "
    "How could it compare two sets of unequal size?",
    credit=0.5,
)
def total(W, data, labels):
    return np.log(likelihoods(W, data, labels)).sum()


@mean_log_likelihood.mistake(
    "Your value is too close to zero by a factor K, the number of classes. "
    "What is the mean taken over?",
    credit=0.5,
)
def mean_over_classes_too(W, data, labels):
    return evaluation.mean_log_likelihood(W, data, labels) / W.shape[1]


@mean_log_likelihood.mistake(
    "The logarithm of a mean is not the mean of the logarithms. Which comes first in the formula?",
    credit=0.25,
)
def log_of_the_mean(W, data, labels):
    return np.log(likelihoods(W, data, labels).mean())


@mean_log_likelihood.mistake(
    "You score the class that the model prefers, so a sure and wrong answer costs nothing. "
    "Which argument have you left unused?",
    credit=0.25,
)
def predicted_class(W, data, labels):
    return np.mean([np.log(infer(W, x).max()) for x in data])


@mean_log_likelihood.mistake(
    "A product of hundreds of probabilities is too small for a float, and becomes 0. "
    "What does the logarithm turn a product into?",
    credit=0.5,
)
def product_underflows(W, data, labels):
    return np.log(likelihoods(W, data, labels).prod()) / len(labels)


@mean_log_likelihood.mistake(
    "This is the mean probability of the true class. A step is missing.", credit=0.25
)
def no_logarithm(W, data, labels):
    return likelihoods(W, data, labels).mean()


@mean_log_likelihood.mistake(
    "You average the logarithms of all the classes. Which class counts, for each example?",
    credit=0.25,
)
def every_class(W, data, labels):
    return np.log([infer(W, x) for x in data]).mean()


quiz(
    "eta_findings",
    Number(
        "chosen_eta",
        Between(0.001, 0.015),
        "After 10 epochs the validation log-likelihood is highest, near -0.30, for eta from 0.003 "
        "to 0.005, and anything from 0.001 to 0.015 comes close. Lower rates have not finished "
        "learning; higher ones overfit or jump about.",
    ),
    Number(
        "training_favourite",
        0.05,
        "With eta 0.05 the training log-likelihood ends at -0.116, just above the -0.126 of 0.02. "
        "Yet on the validation set it is the second worst: the training set is a poor judge.",
    ),
)


def noisy_examples(rng, count, truth):
    """Labels that a model can mostly learn, so that neither set is free of errors."""
    data = np.column_stack([np.ones(count), rng.normal(size=(count, len(truth) - 1))])
    return data, classify(truth, data + rng.normal(size=data.shape) / 2)


@exercise(
    reference=evaluation.errors_by_size,
    needs=["stable_softmax", "one_hot", "infer", "softmax_update", "softmax_epoch", "classify"],
)
def errors_by_size(rng):
    def line(*values):
        return [[1.0, value] for value in values]

    W = [[0.5, 0.0], [1.0, -1.0]]
    training = line(1.0, -1.0, 0.5, 2.0), [1, 0, 0, 1]
    validation = line(-2.0, -0.5, 0.25, 1.5, 3.0), [0, 0, 0, 1, 1]
    yield Case("one size, one epoch", W, *training, *validation, 1.0, 1, [4], public=True)
    yield Case("two sizes", W, *training, *validation, 0.5, 1, [1, 3], public=True)
    yield Case(
        "three sizes, two epochs", W, *training, *validation, 0.25, 2, [1, 2, 4], public=True
    )
    yield Case("the larger size first", W, *training, *validation, 0.25, 3, [4, 1], public=True)
    yield Case("the same size twice", W, *training, *validation, 0.25, 2, [2, 2])
    for count, shape, eta, n_epochs, sizes in (
        (6, (3, 2), 0.3, 1, [1, 3, 6]),
        (8, (3, 3), 0.2, 2, [2, 7]),
        (7, (4, 4), 0.1, 4, [5]),
        (8, (3, 5), 0.25, 2, [8, 3, 5]),
        (9, (4, 3), 0.15, 3, [4, 9]),
        (10, (5, 4), 0.5, 1, [3, 6, 10]),
    ):
        W, truth = rng.normal(size=(2, *shape))
        sets = *noisy_examples(rng, count, truth), *noisy_examples(rng, 25, truth)
        yield Case("random examples", W, *sets, eta, n_epochs, sizes)


def trained_on(size, W, data, labels, eta, n_epochs):
    for _ in range(n_epochs):
        W = softmax_epoch(W, data[:size], labels[:size], eta)
    return W


@errors_by_size.right
def as_one_long_epoch(W, data, labels, valid_data, valid_labels, eta, n_epochs, sizes):
    errors = np.zeros((2, len(sizes)))
    for n, size in enumerate(sizes):
        rows = np.tile(np.arange(size), n_epochs)
        trained = softmax_epoch(W, data[rows], labels[rows], eta)
        errors[0, n] = np.mean(classify(trained, data[rows]) != labels[rows])
        errors[1, n] = np.mean(classify(trained, valid_data) != valid_labels)
    return 100 * errors


@errors_by_size.mistake(
    "Each size goes on from the weights that the last one left, so it has also trained for longer. "
    "Where should each run start?",
    credit=0.25,
)
def goes_on_training(W, data, labels, valid_data, valid_labels, eta, n_epochs, sizes):
    on_training, on_validation = [], []
    for size in sizes:
        W = trained_on(size, W, data, labels, eta, n_epochs)
        on_training.append(evaluation.error_percent(W, data[:size], labels[:size]))
        on_validation.append(evaluation.error_percent(W, valid_data, valid_labels))
    return on_training, on_validation


@errors_by_size.mistake(
    "Your training errors include examples that the model never saw. Which ones did it learn from?",
    credit=0.5,
)
def measures_all_the_data(W, data, labels, valid_data, valid_labels, eta, n_epochs, sizes):
    models = [trained_on(size, W, data, labels, eta, n_epochs) for size in sizes]
    sets = (data, labels), (valid_data, valid_labels)
    return [[evaluation.error_percent(model, *one) for model in models] for one in sets]


@errors_by_size.mistake(
    "The validation set is cut to `size` too, so two things vary. What should all the models be "
    "judged on?",
    credit=0.5,
)
def cuts_the_validation_set(W, data, labels, valid_data, valid_labels, eta, n_epochs, sizes):
    runs = [
        evaluation.errors_by_size(
            W, data, labels, valid_data[:size], valid_labels[:size], eta, n_epochs, [size]
        )
        for size in sizes
    ]
    return np.hstack(runs)


@errors_by_size.mistake(
    "Each model has had only one epoch. Is there a loop over the epochs, and does each go on from "
    "the one before?",
    credit=0.5,
)
def one_epoch(W, data, labels, valid_data, valid_labels, eta, n_epochs, sizes):
    return evaluation.errors_by_size(W, data, labels, valid_data, valid_labels, eta, 1, sizes)


@errors_by_size.mistake(
    "Every model learns from all the examples. What should `size` change in its training?",
    credit=0.25,
)
def trains_on_everything(W, data, labels, valid_data, valid_labels, eta, n_epochs, sizes):
    W = trained_on(len(data), W, data, labels, eta, n_epochs)
    on_training = [evaluation.error_percent(W, data[:size], labels[:size]) for size in sizes]
    return on_training, [evaluation.error_percent(W, valid_data, valid_labels)] * len(sizes)


@errors_by_size.mistake(
    "These are counts, which cannot compare sets of different sizes. Which unit is wanted?",
    credit=0.5,
)
def counts(W, data, labels, valid_data, valid_labels, eta, n_epochs, sizes):
    on_training, on_validation = np.array(
        evaluation.errors_by_size(W, data, labels, valid_data, valid_labels, eta, n_epochs, sizes)
    )
    return on_training * sizes / 100, on_validation * len(valid_labels) / 100


quiz(
    "size_findings",
    Number(
        "enough_images",
        3000,
        "1000 images leave about 13 % errors, 3000 about 10 % and 10,000 about 9 %.",
    ),
)


def pixels(values):
    return np.array(values, dtype=np.uint8)


def random_images(rng, count, height, width):
    return rng.integers(256, size=(count, height, width), dtype=np.uint8)


@exercise(reference=evaluation.mean_images, needs=["one_hot"], picture="image")
def mean_images(rng):
    three = pixels(
        [[[0, 10, 20], [30, 40, 50]], [[90, 0, 90], [0, 90, 0]], [[20, 10, 0], [10, 0, 50]]]
    )
    yield Case("the worked example", three, [0, 1, 0], 2, public=True)
    yield Case("a class that is never predicted", three, [0, 2, 2], 3, public=True)
    yield Case("a last class that is never predicted", three[:2], [1, 0], 3, public=True)
    bright = pixels([[[200, 100, 0], [0, 255, 1]], [[200, 201, 0], [0, 255, 2]]])
    yield Case("two bright images", bright, [0, 0], 1, public=True)
    yield Case("a single image", random_images(rng, 1, 2, 3), [1], 2)
    yield Case("one image in each class", random_images(rng, 3, 4, 2), [2, 0, 1], 3)
    yield Case("classes of unequal sizes", random_images(rng, 7, 3, 4), [1, 0, 1, 2, 1, 1, 2], 3)
    yield Case("an empty first class", random_images(rng, 4, 2, 5), [2, 1, 1, 2], 3)
    yield Case("several empty classes at the end", random_images(rng, 4, 3, 2), [1, 0, 0, 1], 5)
    yield Case("white images", pixels(np.full((4, 2, 3), 255)), [0, 1, 1, 1], 2)
    yield Case("images of zeros and ones", pixels([[[1, 0]], [[1, 1]], [[0, 0]]]), [0, 0, 0], 1)
    yield Case("images of floats", rng.random((5, 3, 2)), [1, 0, 1, 1, 0], 2)
    yield Case("square images", random_images(rng, 3, 3, 3), [0, 1, 1], 2)
    yield Case("twelve classes", random_images(rng, 30, 2, 3), rng.permutation(30) % 12, 12)
    yield Case("floats below zero", [[[-0.5, 0.25]], [[-1.5, -1.0]], [[0.5, -0.5]]], [0, 0, 1], 2)


@mean_images.mistake(
    "Your images are too dark. How many images went into each class's sum?", credit=0.5
)
def divides_by_all_images(images, predictions, n_classes):
    return np.array([images[predictions == k].sum(axis=0) for k in range(n_classes)]) / len(images)


@mean_images.mistake(
    "An empty class gives 0/0, which is `nan`. What should its image be?", credit=0.75
)
def nan_for_an_empty_class(images, predictions, n_classes):
    groups = [images[predictions == k] for k in range(n_classes)]
    return np.array([group.sum(axis=0) / len(group) for group in groups])


@mean_images.mistake(
    "Bright pixels come out dark: a sum of `uint8` values starts again from 0 after 255. "
    "What type does your running total have?",
    credit=0.75,
)
def sums_in_uint8(images, predictions, n_classes):
    groups = [images[predictions == k] for k in range(n_classes)]
    return np.array([g.sum(axis=0, dtype=images.dtype) / max(len(g), 1) for g in groups])


@mean_images.mistake(
    "Your means have lost their decimals. What type has the array in which you store them?",
    credit=0.75,
)
def whole_numbers(images, predictions, n_classes):
    return evaluation.mean_images(images, predictions, n_classes).astype(images.dtype)


@mean_images.mistake(
    "An empty class has no image in your result, so the next ones move up. "
    "Image `k` must always be that of class `k`.",
    credit=0.75,
)
def skips_empty_classes(images, predictions, n_classes):
    return np.array([images[predictions == k].mean(axis=0) for k in np.unique(predictions)])


@mean_images.mistake(
    "Each class gets one grey level, the mean of all its pixels. Along which axis are the images "
    "stacked?",
    credit=0.5,
)
def no_axis(images, predictions, n_classes):
    means = evaluation.mean_images(images, predictions, n_classes)
    return np.ones_like(means) * means.mean(axis=(1, 2), keepdims=True)


@mean_images.mistake("These are the sums of each class's images. Which step is left?", credit=0.5)
def sums(images, predictions, n_classes):
    return np.array([images[predictions == k].sum(axis=0) for k in range(n_classes)])


def random_answers(rng, n_examples, n_classes, n_wrong):
    """Probabilities, and labels that contradict `n_wrong` of the predictions."""
    probabilities = rng.dirichlet(np.ones(n_classes), size=n_examples)
    wrong = rng.permutation(n_examples) < n_wrong
    return probabilities, (probabilities.argmax(axis=1) + wrong) % n_classes


@exercise(reference=evaluation.least_confident)
def least_confident(rng):
    table = [
        [0.90, 0.06, 0.04],
        [0.40, 0.35, 0.25],
        [0.15, 0.25, 0.60],
        [0.02, 0.50, 0.48],
        [0.70, 0.20, 0.10],
    ]
    yield Case("the worked example", table, [0, 1, 2, 1, 0], 2, public=True)
    yield Case(
        "right answers only", [[0.8, 0.2], [0.1, 0.9], [0.6, 0.4]], [0, 1, 0], 3, public=True
    )
    yield Case("fewer right answers than asked for", table, [0, 1, 2, 0, 1], 4, public=True)
    yield Case("no right answer", [[0.7, 0.3], [0.4, 0.6]], [1, 0], 1, public=True)
    yield Case(
        "wrong answers at the start",
        [[0.55, 0.45], [0.48, 0.52], [0.1, 0.9], [0.7, 0.3], [0.2, 0.8]],
        [1, 0, 1, 0, 1],
        2,
    )
    yield Case(
        "a right answer of probability below 1/2",
        [
            [0.5, 0.49, 0.005, 0.005],
            [0.2, 0.1, 0.6, 0.1],
            [0.2, 0.2, 0.2, 0.4],
            [0.3, 0.2, 0.4, 0.1],
        ],
        [0, 2, 3, 0],
        3,
    )
    yield Case(
        "a right answer of probability 1", [[0.0, 1.0], [0.6, 0.4], [0.7, 0.3]], [1, 1, 0], 2
    )
    yield Case(
        "probabilities that are very close",
        [[0.70003, 0.29997], [0.29999, 0.70001], [0.70002, 0.29998]],
        [0, 1, 0],
        2,
    )
    yield Case("five examples, all wrong", *random_answers(rng, 5, 3, 5), 2)
    yield Case("a count of 1", *random_answers(rng, 12, 4, 5), 1)
    yield Case("just enough right answers", *random_answers(rng, 9, 3, 4), 5)
    yield Case("too few right answers", *random_answers(rng, 10, 5, 6), 7)
    yield Case("a count above the number of examples", *random_answers(rng, 6, 2, 1), 20)
    yield Case("twelve examples out of thirty", *random_answers(rng, 30, 10, 8), 12)


@least_confident.right
def with_ties_the_other_way(probabilities, labels, count):
    right = [i for i in range(len(labels)) if np.argmax(probabilities[i]) == labels[i]]
    return sorted(right[::-1], key=lambda i: probabilities[i].max())[:count]


@least_confident.mistake(
    "Some of your examples are classified wrongly. Which ones may compete?", credit=0.5
)
def keeps_wrong_answers(probabilities, labels, count):
    return np.argsort(probabilities.max(axis=1))[:count]


@least_confident.mistake(
    "You find the examples whose true class is least probable, and those are mostly errors. "
    "Which examples may compete?",
    credit=0.5,
)
def keeps_wrong_answers_by_true_class(probabilities, labels, count):
    return np.argsort(probabilities[np.arange(len(labels)), labels])[:count]


@least_confident.mistake(
    "These are the most confident answers. Which end of the order is wanted?", credit=0.5
)
def most_confident(probabilities, labels, count):
    return evaluation.least_confident(probabilities, labels, len(labels))[::-1][:count]


@least_confident.mistake(
    "Your indices count among the right answers only. They must point into the whole set: "
    "keep track of where each one came from.",
    credit=0.5,
)
def positions_after_filtering(probabilities, labels, count):
    right = probabilities.argmax(axis=1) == labels
    return np.argsort(probabilities[right].max(axis=1))[:count]


@least_confident.mistake(
    "These are the probabilities. The caller wants to find the images.", credit=0.5
)
def returns_probabilities(probabilities, labels, count):
    return probabilities[evaluation.least_confident(probabilities, labels, count)].max(axis=1)


@least_confident.mistake(
    "You rank by the smallest probability in each row. Which one measures the model's confidence "
    "in its answer?",
    credit=0.5,
)
def smallest_in_the_row(probabilities, labels, count):
    right = np.flatnonzero(probabilities.argmax(axis=1) == labels)
    return right[np.argsort(probabilities[right].min(axis=1))][:count]


@least_confident.mistake(
    "You keep `count` examples, then drop the wrong answers, which leaves too few. Which of the "
    "two steps comes first?",
    credit=0.5,
)
def cuts_before_filtering(probabilities, labels, count):
    lowest = np.argsort(probabilities.max(axis=1))[:count]
    return lowest[probabilities[lowest].argmax(axis=1) == labels[lowest]]


@least_confident.mistake(
    "When right answers run short, wrong ones fill up your result. How long should it be then?",
    credit=0.75,
)
def wrong_answers_come_last(probabilities, labels, count):
    right = probabilities.argmax(axis=1) == labels
    return np.argsort(np.where(right, probabilities.max(axis=1), np.inf))[:count]


@least_confident.mistake(
    "These are the first right answers, in the order of their indices. What should they be ranked "
    "by?",
    credit=0.25,
)
def first_right_answers(probabilities, labels, count):
    return np.flatnonzero(probabilities.argmax(axis=1) == labels)[:count]


@least_confident.mistake(
    "You find the right examples, but give them in the order of their indices. Which one should "
    "come first?",
    credit=0.5,
)
def in_order_of_index(probabilities, labels, count):
    return np.sort(evaluation.least_confident(probabilities, labels, count))


@exercise(reference=evaluation.confusion_matrix, needs=["one_hot"])
def confusion_matrix(rng):
    yield Case("the worked example", [0, 0, 0, 1, 1, 2], [0, 1, 1, 1, 2, 2], 3, public=True)
    yield Case("a single 0, read as a 1", [0], [1], 2, public=True)
    yield Case("a last class that never appears", [0, 1, 1], [0, 1, 0], 3, public=True)
    yield Case("300 times the same right answer", [1] * 300, [1] * 300, 2, public=True)
    yield Case("the same error three times", [2, 2, 2, 0], [1, 1, 1, 0], 3)
    yield Case("no right answer", [0, 1, 2, 3, 3], [1, 2, 3, 0, 0], 4)
    yield Case("no error", [2, 0, 1, 2, 2], [2, 0, 1, 2, 2], 3)
    yield Case("a model that always answers 0", [0, 1, 2, 2, 1, 2], [0] * 6, 3)
    yield Case("a class that is predicted but never true", [0, 0, 1, 1], [2, 0, 2, 2], 3)
    yield Case("classes that never appear", [1, 3, 3, 1], [3, 3, 3, 1], 6)
    yield Case("two classes and 700 examples", [0] * 400 + [1] * 300, [1] * 690 + [0] * 10, 2)
    for n_examples, n_classes in ((20, 4), (60, 10), (40, 12)):
        labels, predictions = rng.integers(n_classes, size=(2, n_examples))
        yield Case("random answers", labels, predictions, n_classes)


@confusion_matrix.mistake(
    "Your matrix is the transpose of ours, as scikit-learn's is. What does a row stand for here?",
    credit=0.5,
)
def transposed(labels, predictions, n_classes):
    return evaluation.confusion_matrix(labels, predictions, n_classes).T


@confusion_matrix.mistake(
    "No count goes above 1. Either you set a cell where you should add to it, or you used `+=` "
    "with whole arrays as indices, which counts a repeated pair only once.",
    credit=0.5,
)
def counts_once(labels, predictions, n_classes):
    return np.minimum(evaluation.confusion_matrix(labels, predictions, n_classes), 1)


@confusion_matrix.mistake(
    "Your matrix shrinks when a class does not appear. Which argument gives its size?", credit=0.75
)
def size_from_the_labels(labels, predictions, n_classes):
    return evaluation.confusion_matrix(labels, predictions, max(*labels, *predictions) + 1)


@confusion_matrix.mistake(
    "These are shares. The cells should add up to the number of examples.", credit=0.5
)
def normalised(labels, predictions, n_classes):
    return evaluation.confusion_matrix(labels, predictions, n_classes) / len(labels)


@confusion_matrix.mistake(
    "Your counts start again from 0 after 255. What type has your matrix?", credit=0.75
)
def counts_in_uint8(labels, predictions, n_classes):
    return evaluation.confusion_matrix(labels, predictions, n_classes).astype(np.uint8)


@confusion_matrix.mistake(
    "Only the right answers are counted. In which cell does an error go?", credit=0.25
)
def diagonal_only(labels, predictions, n_classes):
    return np.diag(np.diag(evaluation.confusion_matrix(labels, predictions, n_classes)))


@exercise(reference=evaluation.precision_recall)
def precision_recall(rng):
    yield Case("the worked example", [[1, 0, 0], [2, 1, 0], [0, 1, 1]], public=True)
    yield Case("two classes", [[6, 2], [4, 8]], public=True)
    yield Case("a class that is never predicted", [[3, 1], [0, 0]], public=True)
    yield Case("a class with no example", [[4, 0], [1, 0]], public=True)
    yield Case("no error", [[5, 0, 0], [0, 2, 0], [0, 0, 9]])
    yield Case("a class that is never answered rightly", [[0, 2, 1], [3, 4, 0], [1, 1, 6]])
    yield Case("an empty row in the middle", [[5, 2, 1], [0, 0, 0], [2, 4, 7]])
    yield Case("an empty first column", [[0, 3, 1], [0, 6, 2], [0, 1, 4]])
    yield Case("a class that never appears", [[7, 1, 0], [3, 2, 0], [0, 0, 0]])
    yield Case("a rare class", [[980, 15], [1, 4]])
    yield Case("counts stored as floats", [[3.0, 1.0], [2.0, 9.0]])
    for n_classes in (4, 10, 12):
        yield Case("random counts", rng.integers(1, 30, size=(n_classes, n_classes)))


@precision_recall.mistake(
    "Precision and recall have changed places. Does a row hold the examples predicted as a class, "
    "or those that belong to it?",
    credit=0.5,
)
def swapped(matrix):
    return evaluation.precision_recall(matrix.T)


@precision_recall.mistake(
    "An empty row or column gives 0/0, which is `nan`. What is wanted there?", credit=0.75
)
def nan_where_undefined(matrix):
    return np.diag(matrix) / matrix.sum(axis=1), np.diag(matrix) / matrix.sum(axis=0)


@precision_recall.mistake(
    "You divide by the number of all examples. Each class has its own two denominators.",
    credit=0.25,
)
def divides_by_everything(matrix):
    return np.diag(matrix) / matrix.sum(), np.diag(matrix) / matrix.sum()


@precision_recall.mistake(
    "Your shares are cut down to 0 or 1. What type have the arrays in which you store them?",
    credit=0.75,
)
def whole_shares(matrix):
    return tuple(shares.astype(matrix.dtype) for shares in evaluation.precision_recall(matrix))


@precision_recall.mistake("These are percentages. Return shares, between 0 and 1.", credit=0.5)
def percentages(matrix):
    return tuple(100 * shares for shares in evaluation.precision_recall(matrix))


@precision_recall.mistake(
    "One empty row or column sets the shares of all the classes to 0. Whose denominator is 0?",
    credit=0.75,
)
def one_empty_class_zeroes_all(matrix):
    precision, recall = evaluation.precision_recall(matrix)
    return precision * matrix.sum(axis=1).all(), recall * matrix.sum(axis=0).all()


@precision_recall.mistake(
    "The right answers count twice in your denominators. What does the total of a row or a column "
    "already include?",
    credit=0.5,
)
def diagonal_counted_twice(matrix):
    right = np.diag(matrix)
    return tuple(right / np.maximum(right + matrix.sum(axis=axis), 1) for axis in (1, 0))


@precision_recall.mistake(
    "You average over the classes. How many precisions and recalls are expected?", credit=0.5
)
def averaged_over_classes(matrix):
    return tuple(shares.mean() for shares in evaluation.precision_recall(matrix))


@precision_recall.mistake(
    "You return a (precision, recall) pair for each class. How many lists are expected, and what "
    "does each hold?",
    credit=0.5,
)
def list_of_pairs(matrix):
    return list(zip(*evaluation.precision_recall(matrix)))


quiz(
    "error_findings",
    Number(
        "commonest_error",
        [3, 5],
        "The largest count off the diagonal is 11, in row 5 and column 3: a 3 read as a 5.",
    ),
    Number(
        "second_error",
        [7, 9],
        "The next largest is 8, in row 9 and column 7: a 7 read as a 9.",
    ),
    Number(
        "most_missed_digit",
        3,
        "That is the digit of lowest recall: the model finds only 83 % of the true 3s.",
    ),
    Number(
        "least_trusted_answer",
        8,
        "That is the digit of lowest precision: only 80 % of the images read as 8 are 8s.",
    ),
)

quiz(
    "last_findings",
    Number(
        "final_error_percent",
        Between(8, 16),
        "It depends on your eta: 8.8 % with 0.001, 9.3 % with 0.005, 10.0 % with 0.01, "
        "and about 14 % with 0.05.",
    ),
    TrueFalse(
        "validation_is_still_fair",
        False,
        "The validation images are among the 60,000, so the last model has learned from them.",
    ),
)
