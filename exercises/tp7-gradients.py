"""Cases, known mistakes and quiz keys of the assignment `tp7-gradients`."""

import numpy as np

from course_lib.authoring import (
    Case,
    Choice,
    Formula,
    Number,
    TrueFalse,
    exercise,
    quiz,
    recap,
    record,
)
from course_lib.reference import gradients

recap("losses", "mse", "dice", "dice_loss")
recap("tp1-images", "binarize")
recap("tp3-binary", "to_vector", "build_data")
record(biases=[-20, -10, -5, 3, 6, 9, 12, 20])

LN_3 = np.log(3)  # the logit of 0.75


@exercise(reference=gradients.sigmoid)
def sigmoid(rng):
    yield Case("a logit of 0", [0.0], public=True)
    yield Case("the logits −ln 3 and ln 3", [-LN_3, LN_3], public=True)
    yield Case("logits from −50 to 50", [-50.0, -10, 2, 10, 50], public=True)
    yield Case("a single negative logit", [-1.5])
    yield Case("equal logits", [0.7, 0.7, 0.7])
    yield Case("negative logits only", [-3.0, -0.5, -12, -7.5])
    yield Case("logits near 0", [-0.001, 0, 0.002])
    yield Case("large logits", [8.0, 13, 50, -50, -9])
    for size in (2, 6, 15):
        yield Case(f"{size} random logits", rng.uniform(-6, 6, size))


@sigmoid.mistake(
    "Your highest logit gets the lowest probability. Look at the sign in the exponent.", credit=0.5
)
def decreasing(logits):
    return 1 / (1 + np.exp(logits))


@sigmoid.mistake(
    "Python divides before it adds. What exactly should be below the line?", credit=0.5
)
def no_brackets(logits):
    return 1 / 1 + np.exp(-logits)


@sigmoid.mistake("This is softmax, in which the entries compete. Here each logit is on its own.")
def softmax_instead(logits):
    return np.exp(logits) / np.sum(np.exp(logits))


quiz(
    "slope_by_hand",
    Number(
        "cube_slope",
        12.25,
        "(2.5³ − 1.5³) / (2 × 0.5) = 15.625 − 3.375 = 12.25, close to the true slope of 12.",
        tolerance=0.011,
    ),
    Number(
        "steepest_sigmoid",
        0.25,
        "p (1 − p) is largest at p = 0.5, that is at a logit of 0, where it is 0.25.",
        tolerance=0.011,
    ),
)


# Rounding in f is divided by h, so right answers differ by up to 1e-16 |f| / h, and by 1e-12 / h
# in proportion if an epsilon joins the denominator: 1e-7 at most here. A wrong formula is found
# by a large h on a curved function, not by a tight tolerance.
@exercise(reference=gradients.numerical_gradient, tolerance=1e-6)
def numerical_gradient(rng):
    yield Case("the worked example", Formula("x[0] ** 2 * x[1]"), [3.0, 2.0], 0.1, public=True)
    yield Case("one coordinate and a large h", Formula("x[0] ** 3"), [1.0], 0.5, public=True)
    yield Case(
        "a coordinate that f ignores", Formula("x[0] * x[2]"), [2.0, 7, -1], 0.001, public=True
    )
    yield Case("a flat function", Formula("4.0"), [1.0, 2], 0.01)
    yield Case("a point at the origin", Formula("np.exp(x[0] - 2 * x[1])"), [0.0, 0], 0.25)
    yield Case("equal coordinates", Formula("x[0] * x[1] ** 3 - x[2]"), [2.0, 2, 2], 0.5)
    yield Case("a large h", Formula("np.sum(x ** 4)"), [1.0, -2, 0.5], 2.0)
    yield Case("a corner nearby", Formula("np.sum(np.abs(x))"), [0.1, -3, 0], 0.5)
    yield Case("a tiny h", Formula("np.sin(40 * x[0]) + x[1] / 3"), [0.3, 0.8], 1e-5)
    yield Case("gentle slopes", Formula("np.sum(x ** 2) / 7000"), [1.0, -2], 0.01)
    yield Case("one random coordinate", Formula("np.exp(x[0])"), rng.uniform(1, 2, 1), 0.3)
    yield Case("a product of four", Formula("np.prod(x)"), rng.uniform(1, 2, 4), 0.1)
    yield Case("nine coordinates", Formula("np.log(np.sum(np.exp(x)))"), rng.normal(size=9), 0.2)


def nudges(point, h):
    return h * np.eye(len(point))


@numerical_gradient.mistake(
    "Your slopes are twice too large. How far apart are the two points that you compare?",
    credit=0.5,
)
def divides_by_h(f, point, h):
    return 2 * gradients.numerical_gradient(f, point, h)


@numerical_gradient.mistake(
    "`/ 2 * h` divides by 2, then multiplies by h. What should be below the line?", credit=0.5
)
def multiplies_by_h(f, point, h):
    return gradients.numerical_gradient(f, point, h) * h**2


@numerical_gradient.mistake(
    "You nudge to one side only, which is less precise. Which two points does the formula use?",
    credit=0.5,
)
def one_sided(f, point, h):
    return np.array([(f(point + nudge) - f(point)) / h for nudge in nudges(point, h)])


@numerical_gradient.mistake(
    "Your second point is the starting point itself. After a nudge of +h, where does a nudge of "
    "-h on the same array lead?",
    credit=0.5,
)
def nudges_back_to_the_start(f, point, h):
    return one_sided(f, point, h) / 2


@numerical_gradient.mistake(
    "`point + h` moves every coordinate at once. Each slope needs one coordinate moved, and the "
    "others left in place.",
    credit=0.25,
)
def nudges_all_at_once(f, point, h):
    return (f(point + h) - f(point - h)) / (2 * h)


@numerical_gradient.mistake(
    "Every slope is 0, so f seems to get the same point twice. "
    "Neither `b = a` nor `b = a[:]` makes a new array."
)
def two_names_for_one_array(f, point, h):
    return np.zeros(len(point))


@numerical_gradient.mistake(
    "The first slope is right, but its nudge is still there when you measure the next. Start each "
    "coordinate from the point as it was given.",
    credit=0.5,
)
def nudges_pile_up(f, point, h):
    moved = np.tril(np.full((len(point), len(point)), h))
    return np.array([(f(point + nudge) - f(point - nudge)) / (2 * h) for nudge in moved])


@numerical_gradient.mistake(
    "Every slope has the wrong sign. Which value is taken from which?", credit=0.5
)
def downhill(f, point, h):
    return -gradients.numerical_gradient(f, point, h)


@numerical_gradient.mistake(
    "Your slopes are those of a tiny nudge, whatever `h` is. Which nudge does the contract ask "
    "for?",
    credit=0.5,
)
def own_tiny_nudge(f, point, h):
    return gradients.numerical_gradient(f, point, 1e-5)


quiz(
    "nudge_size",
    Choice(
        "best_nudge",
        "b",
        "The error is lowest near 1e-5. Above, the curve bends between the two points. Below, the "
        "two values share nearly all their digits, and their difference is mostly rounding.",
        options="abc",
    ),
)


def both_classes(rng, size):
    """Random targets, with at least one 1 and one 0."""
    return rng.permutation(np.r_[1.0, 0.0, rng.integers(0, 2, size - 2)])


def logit_cases(rng):
    """The cases of the three gradients, whose contracts are the same."""
    yield Case("one undecided example", [1.0], [0.0], public=True)
    yield Case("probabilities of 0.75 and 0.25", [0.0, 1], [LN_3, -LN_3], public=True)
    yield Case("four undecided examples", [1.0, 0, 0, 0], [0.0, 0, 0, 0], public=True)
    yield Case("a soft target and a sure mistake", [0.25, 0, 1], [1.0, 10, 2], public=True)
    yield Case("a single example", [1.0], [-1.3])
    yield Case("every target is 0", [0.0, 0, 0], [0.4, -2, 1.5])
    yield Case("every target is 1", [1.0, 1, 1, 1], [0.4, -2, 1.5, 0])
    yield Case("sure and wrong", [1.0, 0, 1], [-10.0, 10, -7])
    yield Case("sure and right", [1.0, 0, 0, 1], [6.0, -5, -10, 10])
    yield Case("one 1 among twelve", np.eye(12)[4], rng.normal(-2, 1, 12).clip(-10, 10))
    yield Case("soft targets", rng.uniform(0.1, 0.9, 5), rng.uniform(-3, 3, 5))
    for size in (2, 7, 20):
        yield Case(f"{size} random examples", both_classes(rng, size), rng.uniform(-4, 4, size))


def sigmoid_slope(logits):
    return gradients.sigmoid(logits) * gradients.sigmoid(-logits)


UPHILL = "Every slope has the wrong sign. If p is too high, does raising its logit raise the loss?"
NO_MEAN = "Right for one example, too large for several. The loss is a mean: where did its n go?"
ONE_NUMBER = "You return one number. A gradient holds one slope for each logit: add nothing up."
STOPS_AT_P = (
    "This is the slope with respect to the probability. One link of the chain is missing: how "
    "fast does the probability follow its logit?"
)


@exercise(reference=gradients.mse_gradient, needs=["sigmoid"])
def mse_gradient(rng):
    yield from logit_cases(rng)


@mse_gradient.mistake(STOPS_AT_P, credit=0.5)
def mse_stops_at_p(targets, logits):
    return 2 * (gradients.sigmoid(logits) - targets) / len(logits)


@mse_gradient.mistake(UPHILL, credit=0.5)
def mse_wrong_sign(targets, logits):
    return -gradients.mse_gradient(targets, logits)


@mse_gradient.mistake(NO_MEAN, credit=0.5)
def mse_of_a_sum(targets, logits):
    return len(logits) * gradients.mse_gradient(targets, logits)


@mse_gradient.mistake(
    "Your slopes are half what they should be. What is the derivative of u²?", credit=0.5
)
def no_factor_two(targets, logits):
    return gradients.mse_gradient(targets, logits) / 2


@mse_gradient.mistake(ONE_NUMBER, credit=0.5)
def mse_added_up(targets, logits):
    return np.sum(gradients.mse_gradient(targets, logits))


@mse_gradient.mistake(
    "You use the logits as if they were probabilities. Which step comes first?", credit=0.5
)
def mse_without_sigmoid(targets, logits):
    return 2 * (logits - targets) * logits * (1 - logits) / len(logits)


@mse_gradient.mistake(
    "This is the gradient of a linear regression, which compares the logits with the targets. "
    "What does our loss compare with them?",
    credit=0.25,
)
def linear_regression(targets, logits):
    return 2 * (logits - targets) / len(logits)


@mse_gradient.mistake(
    "You take the sigmoid's slope at the probability, so the sigmoid is applied twice. At which "
    "point is that slope needed?",
    credit=0.5,
)
def slope_at_the_probability(targets, logits):
    p = gradients.sigmoid(logits)
    return 2 * (p - targets) * sigmoid_slope(p) / len(p)


@mse_gradient.mistake("This is the loss itself. How fast does it change with each logit?")
def the_mse_itself(targets, logits):
    return np.mean((gradients.sigmoid(logits) - targets) ** 2)


# An epsilon of 1e-12 in a logarithm moves it by 1e-12 / p, which is 1e-8 at p = 0.0001.
@exercise(reference=gradients.binary_cross_entropy, tolerance=1e-7)
def binary_cross_entropy(rng):
    yield Case("a yes, given 0.5", [1.0], [0.5], public=True)
    yield Case("the worked example", [1.0, 0], [0.8, 0.4], public=True)
    yield Case("a soft target and a sure mistake", [0.25, 0, 1], [0.4, 0.9999, 0.9], public=True)
    yield Case("a single no", [0.0], [0.3])
    yield Case("every target is 0", [0.0, 0, 0], [0.1, 0.6, 0.8])
    yield Case("every target is 1", [1.0, 1, 1, 1], [0.2, 0.9, 0.6, 0.7])
    yield Case("sure and wrong", [1.0, 0], [0.0001, 0.9999])
    yield Case("sure and right", [1.0, 0, 0], [0.9999, 0.0001, 0.002])
    yield Case("soft targets", rng.uniform(0.1, 0.9, 5), rng.uniform(0.05, 0.95, 5))
    for size in (2, 7, 20):
        yield Case(
            f"{size} random examples", both_classes(rng, size), rng.uniform(0.02, 0.98, size)
        )


@binary_cross_entropy.mistake(
    "An example whose target is 0 costs you nothing, however wrong it is. Each example has two "
    "outcomes: where is the no?",
    credit=0.25,
)
def only_the_yeses(targets, p):
    return -np.mean(targets * np.log(p))


@binary_cross_entropy.mistake(
    "Your loss is negative. What sign has the logarithm of a probability?", credit=0.5
)
def log_likelihood(targets, p):
    return -gradients.binary_cross_entropy(targets, p)


@binary_cross_entropy.mistake(
    "Right for one example, but your loss grows with their number.", credit=0.5
)
def total_not_mean(targets, p):
    return len(p) * gradients.binary_cross_entropy(targets, p)


@binary_cross_entropy.mistake("This is in bits. Which logarithm does the formula use?", credit=0.5)
def in_bits(targets, p):
    return gradients.binary_cross_entropy(targets, p) / np.log(2)


@binary_cross_entropy.mistake(
    "The minus sign reaches only your first term. Check your brackets.", credit=0.5
)
def minus_on_one_term(targets, p):
    return np.mean(-targets * np.log(p) + (1 - targets) * np.log(1 - p))


@binary_cross_entropy.mistake(
    "This function is given probabilities: they need no sigmoid.", credit=0.5
)
def sigmoid_again(targets, p):
    return gradients.binary_cross_entropy(targets, gradients.sigmoid(p))


@binary_cross_entropy.mistake(
    "Right for targets of 0 and 1, but a soft target is taken for one of the two. What weight "
    "does a target of 0.25 give to each outcome?",
    credit=0.5,
)
def soft_targets_taken_for_no(targets, p):
    return -np.mean(np.log(np.where(targets == 1, p, 1 - p)))


# Left unsimplified, the formula divides by p (1 - p), which is 4.5e-5 at a logit of 10: an epsilon
# of 1e-12 there moves the result by 2e-8.
@exercise(reference=gradients.cross_entropy_gradient, needs=["sigmoid"], tolerance=1e-7)
def cross_entropy_gradient(rng):
    yield from logit_cases(rng)


@cross_entropy_gradient.mistake(STOPS_AT_P, credit=0.5)
def cross_entropy_stops_at_p(targets, logits):
    return gradients.cross_entropy_gradient(targets, logits) / sigmoid_slope(logits)


@cross_entropy_gradient.mistake(
    "The sigmoid's slope is still in your result. What did it meet in the derivatives of the "
    "logarithms?",
    credit=0.5,
)
def sigmoid_slope_kept(targets, logits):
    return gradients.cross_entropy_gradient(targets, logits) * sigmoid_slope(logits)


@cross_entropy_gradient.mistake(UPHILL, credit=0.5)
def cross_entropy_wrong_sign(targets, logits):
    return -gradients.cross_entropy_gradient(targets, logits)


@cross_entropy_gradient.mistake(NO_MEAN, credit=0.5)
def cross_entropy_of_a_sum(targets, logits):
    return gradients.sigmoid(logits) - targets


@cross_entropy_gradient.mistake(
    "Right where the target is 1, but not where it is 0. What is the derivative of ln(1 − p), "
    "sign included?",
    credit=0.5,
)
def inner_sign_lost(targets, logits):
    p = gradients.sigmoid(logits)
    return -(targets * (1 - p) + (1 - targets) * p) / len(p)


@cross_entropy_gradient.mistake(ONE_NUMBER, credit=0.5)
def cross_entropy_added_up(targets, logits):
    return np.sum(gradients.cross_entropy_gradient(targets, logits))


@cross_entropy_gradient.mistake(
    "You apply softmax, which makes the examples compete with each other. What gives each example "
    "its own probability?",
    credit=0.25,
)
def softmax_over_the_examples(targets, logits):
    return (np.exp(logits) / np.sum(np.exp(logits)) - targets) / len(logits)


@cross_entropy_gradient.mistake(
    "An example whose target is 0 has no slope, however wrong it is. Which term of the loss have "
    "you left out?",
    credit=0.25,
)
def slope_of_the_yeses_only(targets, logits):
    return -targets * (1 - gradients.sigmoid(logits)) / len(logits)


@cross_entropy_gradient.mistake(
    "You use the logits as if they were probabilities. Which step comes first?", credit=0.5
)
def cross_entropy_without_sigmoid(targets, logits):
    return (logits - targets) / len(logits)


def examples(rng, count, size):
    """Weights, examples that start with a 1, and one slope for each example."""
    data = np.c_[np.ones(count), rng.normal(size=(count, size - 1))]
    return rng.normal(size=size), data, rng.normal(size=count)


@exercise(reference=gradients.descent_step)
def descent_step(rng):
    yield Case(
        "the worked example",
        [1.0, 0],
        [[1.0, 2], [1, 0], [1, -1]],
        [0.3, -0.2, 0.1],
        0.5,
        public=True,
    )
    yield Case("a single example", [0.0, 1, 2], [[1.0, 4, 0]], [-0.5], 2.0, public=True)
    yield Case(
        "as many examples as weights", [2.0, -1], [[1.0, 3], [1, 5]], [1.0, -2], 0.25, public=True
    )
    yield Case("slopes of zero", [1.0, -2], [[1.0, 3], [1, 5], [1, 2]], [0.0, 0, 0], 0.5)
    yield Case("slopes that sum to zero", [0.0, 0], [[1.0, 3], [1, -1], [1, 2]], [1.0, -3, 2], 0.1)
    yield Case("a bias and no other weight", [10.0], [[1.0], [1], [1]], [0.3, 0.2, 0.4], 0.5)
    yield Case("tiny slopes", [10.0, 0], [[1.0, 1], [1, 0], [1, 1]], [2e-5, 3e-5, -1e-5], 0.5)
    yield Case("one random example", *examples(rng, 1, 4), 0.3)
    yield Case("a square table", *examples(rng, 4, 4), 0.7)
    yield Case("more examples than weights", *examples(rng, 9, 3), 0.05)
    yield Case("more weights than examples", *examples(rng, 2, 6), 3.0)
    yield Case("a learning rate of 1", *examples(rng, 5, 2), 1.0)


@descent_step.mistake(
    "You climb the loss. The gradient points uphill: which way should you go?", credit=0.5
)
def climbs(w, data, slopes, eta):
    return w + eta * slopes @ data


@descent_step.mistake(
    "Right for one example, too short a step for several. Any 1 / n is already in the slopes.",
    credit=0.5,
)
def averages_again(w, data, slopes, eta):
    return w - eta * slopes @ data / len(data)


@descent_step.mistake(
    "The sizes that meet at `@` must be equal: `data` is (n, d) and `slopes` is (n,). "
    "In which order do the two n meet?",
    credit=0.5,
)
def wrong_order(w, data, slopes, eta):
    return w - eta * (data @ slopes)


@descent_step.mistake(
    "Your step is the same whatever the learning rate. Where is `eta`?", credit=0.5
)
def ignores_eta(w, data, slopes, eta):
    return w - slopes @ data


@descent_step.mistake(
    "This is the change in the weights. The contract asks for the new weights.", credit=0.5
)
def only_the_change(w, data, slopes, eta):
    return -eta * slopes @ data


@descent_step.mistake(
    "Every weight moves by the same amount. How much does a weight act on an example's logit?",
    credit=0.25,
)
def ignores_the_inputs(w, data, slopes, eta):
    return w - eta * np.sum(slopes)


@descent_step.mistake(
    "Right for one example, but you add up the slopes before they meet the inputs. Which example "
    "does each slope belong to?",
    credit=0.25,
)
def product_of_the_sums(w, data, slopes, eta):
    return w - eta * np.sum(slopes) * np.sum(data, axis=0)


# Each `learn` is a toy that can be followed by hand. A logit is exactly 0, or far enough from it
# for the logit and its sigmoid to give the same answer.
@exercise(reference=gradients.errors_by_bias, needs=["sigmoid"])
def errors_by_bias(rng):
    five, answers = [[1.0, -3], [1, -1], [1, 1], [1, 2], [1, 4]], [0.0, 0, 0, 1, 1]
    tilt, still = Formula("x + np.array([0, 1])"), Formula("x + 0")
    yield Case(
        "a training that adds 1 to a weight", tilt, [-1.5, 5, -2.5], five, answers, public=True
    )
    yield Case("a training that changes nothing", still, [3, -3], five, answers, public=True)
    yield Case("probabilities just above 0.5", still, [0.25], five, answers, public=True)
    yield Case("probabilities of exactly 0.5", still, [0, 1], five, answers, public=True)
    yield Case("the same bias three times", tilt, [-2.5, -2.5, -2.5], five, answers)
    yield Case("a single example", tilt, [-4, 2, -6], [[1.0, 3]], [1.0])
    yield Case("a bias and no other weight", Formula("x - 2"), [1, 3], [[1.0]] * 3, [0.0, 0, 1])
    yield Case("every target is 0", tilt, [10, -10, 0.5], five, -np.zeros(5))
    yield Case("an example on the boundary", tilt, [-1, -2, -4], five, answers)
    yield Case("the first target is 1", still, [0.25], five, [1.0, 1, 0, 0, 0])
    yield Case("logits near 0", Formula("x / 1024"), [1, -1], five, answers)
    halve = Formula("x / 2 + np.array([-1, 0.5])")
    yield Case("whole biases, and weights that are not", halve, [6, 0, 1, -3], five, answers)
    for count, size in ((9, 3), (4, 4), (14, 6)):
        data, biases = examples(rng, count, size)[1], [-9, *rng.uniform(-3, 3, 3), 9]
        learn = Formula("x + np.cos(np.arange(len(x)))")
        yield Case(f"{count} random examples", learn, biases, data, both_classes(rng, count))


def logits_after(learn, biases, data):
    """One row for each bias."""
    return np.array([data @ learn(bias * np.eye(data.shape[1])[0]) for bias in biases])


@errors_by_bias.mistake(
    "Each run goes on from the weights of the last, so the bias is not all that varies. Where do "
    "you make the starting weights?",
    credit=0.5,
)
def goes_on_from_the_last(learn, biases, data, targets):
    w, errors = np.zeros(data.shape[1]), []
    for bias in biases:
        w = learn(np.r_[bias, w[1:]])
        errors.append(np.sum((data @ w > 0) != targets))
    return errors


@errors_by_bias.mistake("Every weight starts at the bias. Which one alone should?", credit=0.5)
def bias_everywhere(learn, biases, data, targets):
    return gradients.errors_by_bias(lambda w: learn(np.full(len(w), w[0])), biases, data, targets)


@errors_by_bias.mistake(
    "Every run starts from 0, so nothing varies. Where does the bias go?", credit=0.25
)
def bias_unused(learn, biases, data, targets):
    return gradients.errors_by_bias(learn, 0 * biases, data, targets)


@errors_by_bias.mistake(
    "You count the errors of the starting weights. Do you keep what `learn` returns?", credit=0.25
)
def before_training(learn, biases, data, targets):
    return gradients.errors_by_bias(lambda w: w, biases, data, targets)


@errors_by_bias.mistake(
    "You compare the logit with 0.5. Which logit has a probability of 0.5?", credit=0.5
)
def logit_above_a_half(learn, biases, data, targets):
    return np.sum((logits_after(learn, biases, data) > 0.5) != targets, axis=1)


@errors_by_bias.mistake("At a probability of exactly 0.5, your model says yes.", credit=0.75)
def yes_on_a_tie(learn, biases, data, targets):
    return np.sum((logits_after(learn, biases, data) >= 0) != targets, axis=1)


@errors_by_bias.mistake("You count the right answers, not the errors.", credit=0.5)
def right_answers(learn, biases, data, targets):
    return np.sum((logits_after(learn, biases, data) > 0) == targets, axis=1)


@errors_by_bias.mistake("These are shares of the examples. How many errors are there?", credit=0.5)
def error_rates(learn, biases, data, targets):
    return np.mean((logits_after(learn, biases, data) > 0) != targets, axis=1)


@errors_by_bias.right
def by_rounding(learn, biases, data, targets):
    p = gradients.sigmoid(logits_after(learn, biases, data))
    return np.abs(np.round(p) - targets).sum(axis=1)


quiz(
    "digits_results",
    Number(
        "mse_errors",
        905,
        "From a bias of 10, the MSE model still calls every image a 5, and 905 of them are not.",
        tolerance=5,
    ),
    Number(
        "cross_entropy_errors",
        50,
        "From the same start, cross-entropy comes down from 905 errors to 50.",
        tolerance=5,
    ),
    TrueFalse(
        "both_beat_always_no",
        True,
        "From a bias of 0, the MSE ends at 29 errors and cross-entropy at 34, against 95 for "
        "always answering no.",
    ),
    TrueFalse(
        "mse_is_always_behind",
        False,
        "From a bias of 0, the MSE ends at 29 errors and cross-entropy at 34: too close to rank "
        "them on one run, but the MSE is not behind. Its trouble was the start.",
    ),
)


@exercise(reference=gradients.dice_gradient, needs=["sigmoid", "dice", "dice_loss"])
def dice_gradient(rng):
    yield from logit_cases(rng)


def overlap_and_total(targets, logits):
    p = gradients.sigmoid(logits)
    return np.sum(targets * p), np.sum(targets) + np.sum(p)


@dice_gradient.mistake(STOPS_AT_P, credit=0.5)
def dice_stops_at_p(targets, logits):
    return gradients.dice_gradient(targets, logits) / sigmoid_slope(logits)


@dice_gradient.mistake(
    "Every slope has the wrong sign: this is the gradient of the Dice, and we lower the Dice loss.",
    credit=0.5,
)
def gradient_of_the_score(targets, logits):
    return -gradients.dice_gradient(targets, logits)


@dice_gradient.mistake(
    "Your background pixels have no slope. Yet lighting one makes the total T grow: which term "
    "is missing?",
    credit=0.25,
)
def total_held_constant(targets, logits):
    _, total = overlap_and_total(targets, logits)
    return -2 * targets / total * sigmoid_slope(logits)


@dice_gradient.mistake(
    "Your slopes are T times too large. What does the quotient rule divide by?", credit=0.5
)
def total_not_squared(targets, logits):
    _, total = overlap_and_total(targets, logits)
    return total * gradients.dice_gradient(targets, logits)


@dice_gradient.mistake(
    "Right for one pixel, too small for several. Is the Dice loss a mean?", credit=0.5
)
def divided_by_n(targets, logits):
    return gradients.dice_gradient(targets, logits) / len(logits)


@dice_gradient.mistake(
    "Your slopes are half what they should be. Look at the top of the Dice.", credit=0.5
)
def dice_without_its_two(targets, logits):
    return gradients.dice_gradient(targets, logits) / 2


@dice_gradient.mistake(
    "Right for one pixel, but you treat each pixel as an image of its own. S and T are single "
    "numbers, for the whole image.",
    credit=0.25,
)
def pixel_by_pixel(targets, logits):
    p = gradients.sigmoid(logits)
    return -2 * targets**2 / (targets + p) ** 2 * sigmoid_slope(logits)


@dice_gradient.mistake(
    "You differentiate the top and the bottom of the fraction separately. What is the rule for a "
    "quotient?",
    credit=0.25,
)
def quotient_of_the_derivatives(targets, logits):
    return -2 * targets * sigmoid_slope(logits)


quiz(
    "disc_results",
    Number(
        "dice_after_mse",
        0,
        "After 500 steps, the MSE model marks no pixel: its accuracy is 98 %, and its Dice is 0.",
        tolerance=0.02,
    ),
    Number(
        "dice_after_dice_loss",
        0.29,
        "It marks 20 pixels, 6 of them among the 21 of the disc: 2 × 6 / (20 + 21) = 0.29.",
        tolerance=0.021,
    ),
    TrueFalse(
        "accuracy_agrees_with_dice",
        False,
        "Accuracy puts the empty mask (97.9 %) above the mask of the Dice loss (97.2 %).",
    ),
    TrueFalse(
        "tuning_catches_up",
        True,
        "The best threshold gives a Dice of 0.32, against 0.29. All three models rank the pixels "
        "by brightness, and differ only in where they cut.",
    ),
)
