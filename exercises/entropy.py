"""Cases, known mistakes and quiz keys of the assignment `entropy`."""

import math

import numpy as np

from course_lib.authoring import Case, Choice, Number, TrueFalse, exercise, quiz
from course_lib.reference import information, losses


def distribution(rng, size):
    """Random probabilities, none so small that a tiny epsilon in its logarithm would show."""
    weights = rng.uniform(0.3, 1, size)
    return weights / weights.sum()


quiz(
    "entropy_by_hand",
    Number(
        "three_colours",
        information.entropy(np.array([0.5, 0.3, 0.2])),
        "Divide the counts by 20, then H = -(0.5 ln 0.5 + 0.3 ln 0.3 + 0.2 ln 0.2) = 1.03.",
        tolerance=0.011,
    ),
    Choice(
        "repainted",
        "c",
        "The chances are now equal, but there are only two colours left to guess from: the "
        "entropy falls from 1.03 to ln 2 = 0.69.",
        options="abc",
    ),
)


@exercise(reference=information.entropy)
def entropy(rng):
    yield Case("a fair coin", [0.5, 0.5], public=True)
    yield Case("three unequal chances", [0.7, 0.2, 0.1], public=True)
    yield Case("a sure outcome", [1.0, 0.0], public=True)
    yield Case("an impossible outcome among others", [0.25, 0.0, 0.75], public=True)
    yield Case("a single outcome", [1.0])
    yield Case("a fair die", np.full(6, 1 / 6))
    yield Case("a very rare outcome", [0.999999, 0.000001])
    yield Case("a sure outcome, last of four", [0.0, 0.0, 0.0, 1.0])
    yield Case("a zero in first place", [0.0, 0.4, 0.35, 0.25])
    yield Case("several zeros", [0.1, 0.0, 0.3, 0.0, 0.0, 0.6, 0.0])
    for size in (2, 3, 7, 20):
        yield Case(f"{size} random probabilities", distribution(rng, size))


@entropy.mistake("This is the entropy in bits. Which logarithm does the formula use?", credit=0.5)
def in_bits(p):
    return information.entropy(p) / np.log(2)


@entropy.mistake(
    "This is the entropy in bits: which logarithm does the formula use? Then look at "
    "probabilities of 0, which give `nan`.",
    credit=0.25,
)
def in_bits_and_nan(p):
    return -np.sum(p * np.log2(p))


@entropy.mistake(
    "This is the entropy in bits: which logarithm does the formula use? Then look at "
    "probabilities of 0, whose logarithm raises an error.",
    credit=0.25,
)
def in_bits_and_raises(p):
    return -sum(chance * math.log2(chance) for chance in p)


@entropy.mistake(
    "This uses the logarithm in base 10. Which of numpy's logarithms is ln?", credit=0.5
)
def in_base_ten(p):
    return information.entropy(p) / np.log(10)


@entropy.mistake(
    "A probability of 0 gives 0 × (-inf), which is `nan`, and one `nan` spoils the whole sum. "
    "Which terms should never reach the logarithm?",
    credit=0.75,
)
def nan_at_zero(p):
    return -np.sum(p * np.log(p))


@entropy.mistake(
    "`math.log(0)` raises an error. What should an impossible outcome add to the sum, and do you "
    "need its logarithm for that?",
    credit=0.75,
)
def raises_at_zero(p):
    return -sum(chance * math.log(chance) for chance in p)


@entropy.mistake(
    "Your entropy is negative. What is the sign of the logarithm of a probability?", credit=0.5
)
def no_minus_sign(p):
    return -information.entropy(p)


@entropy.mistake(
    "Your entropy is negative: what is the sign of the logarithm of a probability? Then look at "
    "probabilities of 0, which give `nan`.",
    credit=0.25,
)
def no_minus_sign_and_nan(p):
    return np.sum(p * np.log(p))


@entropy.mistake(
    "You divide by the number of terms. The probabilities are already the weights of an average.",
    credit=0.5,
)
def mean_of_the_terms(p):
    return information.entropy(p) / np.count_nonzero(p)


@entropy.mistake(
    "You add up the surprises as if every outcome happened. How often does each one happen?",
    credit=0.25,
)
def unweighted(p):
    return -np.sum(np.log(p[p > 0]))


@entropy.mistake(
    "One impossible outcome makes your whole entropy 0. It is only its own term that is 0.",
    credit=0.75,
)
def any_zero_gives_zero(p):
    return information.entropy(p) if p.all() else 0.0


quiz(
    "cross_entropy_by_hand",
    Number(
        "cost_of_first",
        -np.log(0.15),
        "Only the true class has a term, and it was given 0.15: -ln 0.15 = 1.90.",
        tolerance=0.011,
    ),
    Choice(
        "cost_of_second",
        "b",
        "Both estimates give 0.15 to the true class. With a one-hot reference, the way in which "
        "the rest is shared does not enter the sum.",
        options="abc",
    ),
)


@exercise(reference=information.cross_entropy)
def cross_entropy(rng):
    yield Case("a one-hot reference", [0.0, 1.0, 0.0], [0.2, 0.7, 0.1], public=True)
    yield Case("a soft reference", [0.8, 0.2, 0.0], [0.2, 0.7, 0.1], public=True)
    yield Case("two classes, both possible", [0.25, 0.75], [0.5, 0.5], public=True)
    yield Case("a class that both rule out", [0.0, 0.5, 0.5], [0.0, 0.6, 0.4], public=True)
    yield Case("a sure and right estimate", [0.0, 0.0, 1.0], [0.0, 0.0, 1.0])
    yield Case("a confident error", [1.0, 0.0, 0.0], [0.03, 0.95, 0.02])
    yield Case("an estimate equal to its soft reference", [0.6, 0.1, 0.3], [0.6, 0.1, 0.3])
    yield Case("several zeros in both", [0.3, 0, 0, 0.7, 0], [0.5, 0, 0.3, 0.2, 0])
    yield Case("a reference with a tiny share", [0.99999, 0.00001], [0.9, 0.1])
    yield Case("one-hot, last of ten classes", np.eye(10)[9], distribution(rng, 10))
    for size in (2, 3, 5, 12):
        yield Case(f"{size} random classes", distribution(rng, size), distribution(rng, size))


@cross_entropy.mistake(
    "The two distributions have changed places. Which one gives the weights, and which one goes "
    "into the logarithm?",
    credit=0.5,
)
def swapped(reference, estimate):
    return information.cross_entropy(estimate, reference)


@cross_entropy.mistake(
    "You take the logarithm of the reference. Whose probabilities measure the surprise?",
    credit=0.25,
)
def logarithm_of_the_reference(reference, estimate):
    return -np.sum(estimate[reference > 0] * np.log(reference[reference > 0]))


@cross_entropy.mistake(
    "Your loss is negative. What is the sign of the logarithm of a probability?", credit=0.5
)
def negative_cross_entropy(reference, estimate):
    return -information.cross_entropy(reference, estimate)


@cross_entropy.mistake(
    "A class where both are 0 gives 0 × (-inf), which is `nan`. Over which classes does the sum "
    "run?",
    credit=0.75,
)
def nan_where_both_are_zero(reference, estimate):
    return -np.sum(reference * np.log(estimate))


@cross_entropy.mistake(
    "This is the cross-entropy in bits. Which logarithm does the formula use?", credit=0.5
)
def cross_entropy_in_bits(reference, estimate):
    return information.cross_entropy(reference, estimate) / np.log(2)


@cross_entropy.mistake(
    "You divide by the number of terms. The reference already gives the weights of an average.",
    credit=0.5,
)
def mean_over_the_classes(reference, estimate):
    return information.cross_entropy(reference, estimate) / np.count_nonzero(reference)


@cross_entropy.mistake(
    "Right for a one-hot reference, but you keep only its likeliest class. In a soft reference, "
    "which classes have a term?",
    credit=0.25,
)
def likeliest_class_only(reference, estimate):
    return -np.log(estimate[np.argmax(reference)])


@cross_entropy.mistake(
    "Right for a one-hot reference, but not for a soft one: your logarithm is outside the sum. "
    "Where is it in the formula?",
    credit=0.25,
)
def logarithm_of_the_sum(reference, estimate):
    return -np.log(reference @ estimate)


@cross_entropy.mistake(
    "You apply softmax to the estimate. Does it hold logits, or probabilities?", credit=0.5
)
def softmax_again(reference, estimate):
    return information.cross_entropy(reference, losses.softmax(estimate))


@cross_entropy.mistake(
    "Right for a one-hot reference, but of the sum you keep only the term of its likeliest class. "
    "What about the other classes that can occur?",
    credit=0.25,
)
def largest_share_only(reference, estimate):
    likeliest = np.argmax(reference)
    return -reference[likeliest] * np.log(estimate[likeliest])


@cross_entropy.mistake(
    "Only a class whose reference is exactly 1 counts, so a soft reference costs nothing. Which "
    "classes have a term?",
    credit=0.25,
)
def sure_class_only(reference, estimate):
    return -np.sum(np.log(estimate[reference == 1]))


@cross_entropy.mistake(
    "Right for a one-hot reference, but in a soft one every possible class counts in full. How "
    "often does each one happen?",
    credit=0.25,
)
def classes_count_alike(reference, estimate):
    return -np.sum(np.log(estimate[reference > 0]))


@cross_entropy.mistake(
    "Every share of the reference meets every probability of the estimate. How many indices does "
    "the formula's sum have?",
    credit=0.25,
)
def all_pairs(reference, estimate):
    return -sum(r * np.log(e) for r in reference for e in estimate if r > 0 and e > 0)


@cross_entropy.mistake(
    "This is the formula for a yes or a no, applied to each class. Does ours have a term for a "
    "class that does not happen?",
    credit=0.25,
)
def yes_or_no_formula(reference, estimate):
    return -np.sum(reference * np.log(estimate) + (1 - reference) * np.log(1 - estimate))


quiz(
    "best_forecast",
    Number(
        "lowest_loss",
        information.entropy(np.array([0.6, 0.3, 0.1])),
        "The best forecast is the reference itself, and it costs the reference's entropy: "
        "-(0.6 ln 0.6 + 0.3 ln 0.3 + 0.1 ln 0.1) = 0.90.",
        tolerance=0.011,
    ),
)


@exercise(reference=information.cross_entropy_index, needs=["cross_entropy"])
def cross_entropy_index(rng):
    yield Case("the true class is the favourite", 1, [0.2, 0.7, 0.1], public=True)
    yield Case("the true class is the first", 0, [0.2, 0.7, 0.1], public=True)
    yield Case("the true class is the last", 3, [0.4, 0.3, 0.25, 0.05], public=True)
    yield Case("another class has probability 0", 2, [0.0, 0.5, 0.5], public=True)
    yield Case("a sure and right estimate", 1, [0.0, 1.0, 0.0])
    yield Case("a confident error", 0, [0.03, 0.97])
    yield Case("a uniform estimate", 2, np.full(5, 0.2))
    yield Case("zeros around the true class", 2, [0.65, 0.0, 0.35, 0.0])
    for label, size in [(1, 2), (0, 4), (3, 6), (9, 10), (11, 15)]:
        yield Case(f"class {label} of {size}", label, distribution(rng, size))


@cross_entropy_index.mistake(
    "You read the class just before the true one. Where do labels start?", credit=0.5
)
def counts_from_one(label, estimate):
    return -np.log(estimate[label - 1])


@cross_entropy_index.mistake(
    "You score the model's favourite class, so a confident error costs little. Which argument "
    "says what the true class is?",
    credit=0.25,
)
def favourite_class(label, estimate):
    return -np.log(np.max(estimate))


@cross_entropy_index.mistake(
    "You multiply by the label, so class 0 is always free. A label is a position, not a weight.",
    credit=0.5,
)
def times_the_label(label, estimate):
    return -label * np.log(estimate[label])


@cross_entropy_index.mistake(
    "You weight the logarithm by the estimate, as in an entropy. What weight does a one-hot "
    "reference give to the true class?",
    credit=0.5,
)
def times_the_probability(label, estimate):
    return -estimate[label] * np.log(estimate[label])


@cross_entropy_index.mistake(
    "Your loss is negative. What is the sign of the logarithm of a probability?", credit=0.5
)
def log_probability(label, estimate):
    return np.log(estimate[label])


@cross_entropy_index.mistake(
    "You pick the right probability. What turns it into a surprise?", credit=0.25
)
def no_logarithm(label, estimate):
    return -estimate[label]


@cross_entropy_index.mistake(
    "Another class with probability 0 gives 0 × (-inf), which is `nan`. How many logarithms does "
    "the index form need?",
    credit=0.75,
)
def sums_over_a_one_hot_vector(label, estimate):
    return -np.sum(np.eye(len(estimate))[label] * np.log(estimate))


@cross_entropy_index.mistake(
    "This is the loss in bits. Which logarithm does the formula use?", credit=0.5
)
def index_form_in_bits(label, estimate):
    return -np.log2(estimate[label])


@cross_entropy_index.mistake(
    "You weight the logarithms of all the classes by the label, as if it were the reference. What "
    "does a label say about the classes?"
)
def label_as_the_reference(label, estimate):
    return -np.sum(label * np.log(estimate))


@cross_entropy_index.mistake(
    "You apply softmax to the estimate. Does it hold logits, or probabilities?", credit=0.5
)
def estimate_taken_for_logits(label, estimate):
    return -np.log(losses.softmax(estimate)[label])


quiz(
    "entropy_facts",
    TrueFalse(
        "loaded_die",
        False,
        "The uniform distribution has the highest entropy, ln 6 for a die. Loading the die makes "
        "it easier to predict.",
    ),
    TrueFalse(
        "rare_outcomes",
        True,
        "However small p is, its term -p ln p is at least 0, and so is a sum of such terms.",
    ),
    TrueFalse(
        "no_favourite",
        False,
        "The true class gets 1/10, which costs ln 10 = 2.30. Only a sure and right estimate is "
        "free.",
    ),
    TrueFalse(
        "more_classes",
        True,
        "A uniform estimate over K classes costs ln K, and ln 100 = 2 ln 10.",
    ),
    TrueFalse(
        "exp_minus_one",
        True,
        "-ln(exp(-1)) = 1, and the other classes have no term when the reference is one-hot.",
    ),
    TrueFalse(
        "exact_copy",
        False,
        "An exact copy costs the entropy of the reference, which is 0 only if it is one-hot.",
    ),
)


@exercise(reference=information.stable_softmax)
def stable_softmax(rng):
    yield Case("ordinary logits", [-1.0, 1.0, 3.0], public=True)
    yield Case("very large logits", [999.0, 1000.0], public=True)
    yield Case("very negative logits", [-999.0, -1000.0], public=True)
    yield Case("logits far apart", [0.0, 1000.0], public=True)
    yield Case("the whole range", [-1000.0, 1000.0, 0.0], public=True)
    yield Case("small random logits", rng.uniform(-3, 5, 6))
    yield Case("a single large logit", [900.0])
    yield Case("equal large logits", [1000.0, 1000.0, 1000.0, 1000.0])
    yield Case("equal negative logits", [-1000.0, -1000.0, -1000.0])
    yield Case("two close leaders, far ahead", [-1000.0, 998.5, -900.0, 1000.0, -950.0])
    yield Case("a leader in first place", [800.0, 795.0, 0.0, -800.0])
    yield Case("negative logits, far apart", [-1000.0, -760.0, -762.0])
    yield Case("random logits near 900", rng.uniform(895, 905, 8))
    yield Case("random logits near -900", rng.uniform(-905, -895, 5))


@stable_softmax.mistake(
    "This is the plain formula: exp(1000) overflows, and inf / inf is `nan`. What can you do to "
    "the logits without changing their softmax?"
)
def not_shifted(logits):
    return losses.softmax(logits)


@stable_softmax.mistake(
    "After subtracting the minimum, the other logits can still be huge. Which shift leaves none "
    "above 0?",
    credit=0.25,
)
def subtracts_the_minimum(logits):
    return losses.softmax(logits - np.min(logits))


@stable_softmax.mistake(
    "After subtracting the mean, a logit can still be huge. Which shift leaves none above 0?",
    credit=0.25,
)
def subtracts_the_mean(logits):
    return losses.softmax(logits - np.mean(logits))


@stable_softmax.mistake(
    "Dividing the logits changes the gaps between them, and so their softmax. Which operation "
    "leaves the gaps alone?"
)
def divides_by_the_maximum(logits):
    return losses.softmax(logits / np.max(logits))


@stable_softmax.mistake(
    "You shift the numerator only. The factor cancels only if it is above and below the line.",
    credit=0.25,
)
def shifts_the_numerator(logits):
    return np.exp(logits - np.max(logits)) / np.sum(np.exp(logits))


@stable_softmax.mistake(
    "You shift the denominator only. The factor cancels only if it is above and below the line.",
    credit=0.25,
)
def shifts_the_denominator(logits):
    return np.exp(logits) / np.sum(np.exp(logits - np.max(logits)))


@stable_softmax.mistake(
    "Clipping avoids the overflow, but it makes 999 and 1000 equal. Which operation keeps the "
    "gaps between the logits?",
    credit=0.25,
)
def clips_the_logits(logits):
    return losses.softmax(np.clip(logits, -700, 700))


@stable_softmax.mistake(
    "With a ceiling, 999 and 1000 become equal, and very negative logits still give 0 / 0. Which "
    "operation keeps the gaps between the logits?",
    credit=0.25,
)
def caps_the_logits(logits):
    return losses.softmax(np.minimum(logits, 700))


@stable_softmax.mistake(
    "Your shift suits very large logits only: with ordinary ones, every exponential underflows to "
    "0. What should the shift depend on?",
    credit=0.25,
)
def fixed_shift(logits):
    return losses.softmax(logits - 1000)


quiz(
    "float_limits",
    Choice(
        "three_times_88",
        "b",
        "Each exponential fits, but their total, about 5e38, does not: it becomes inf. A finite "
        "number divided by inf is 0.",
        options="abc",
    ),
    Number(
        "first_log_probability",
        -300,
        "After the shift the logits are -300 and 0. The sum of their exponentials is almost "
        "exactly 1, and its logarithm almost 0, which leaves -300.",
        tolerance=0.5,
    ),
)


@exercise(reference=information.log_softmax, needs=["stable_softmax"])
def log_softmax(rng):
    yield Case("ordinary logits", [-1.0, 1.0, 3.0], public=True)
    yield Case("the worked example", [2.0, 108.0, 110.0], public=True)
    yield Case("logits far apart", [0.0, 1000.0], public=True)
    yield Case("very negative logits", [-999.0, -1000.0], public=True)
    yield Case("small random logits", rng.uniform(-3, 5, 6))
    yield Case("a single large logit", [900.0])
    yield Case("equal large logits", [1000.0, 1000.0, 1000.0, 1000.0])
    yield Case("a leader in first place", [1000.0, 0.0, 10.0])
    yield Case("two close leaders, far ahead", [-1000.0, 998.5, -900.0, 1000.0, -950.0])
    yield Case("one very negative logit", [0.5, -1000.0, 2.0])
    yield Case("negative logits, far apart", [-1000.0, -201.0, -200.0])
    yield Case("random logits near -900", rng.uniform(-905, -895, 5))
    yield Case("random logits over the whole range", [*rng.uniform(-1000, 0, 5), 950.0])


@log_softmax.mistake(
    "You take the logarithm of a probability that has already underflowed to 0. Follow the "
    "formula that never computes the probabilities.",
    credit=0.25,
)
def logarithm_of_the_softmax(logits):
    return np.log(information.stable_softmax(logits))


@log_softmax.mistake(
    "An epsilon hides the -inf, but the result is wrong: nothing can go below the logarithm of "
    "that epsilon. Follow the formula that never computes the probabilities.",
    credit=0.25,
)
def hides_the_underflow(logits):
    return np.log(information.stable_softmax(logits) + 1e-12)


@log_softmax.mistake(
    "Right on paper, but exp(1000) overflows. What is x′ in the formula?", credit=0.25
)
def log_sum_not_shifted(logits):
    return logits - np.log(np.sum(np.exp(logits)))


@log_softmax.mistake(
    "Your results are all too high or too low by the largest logit. The shifted logits appear "
    "twice in the formula.",
    credit=0.5,
)
def shifts_the_sum_only(logits):
    return logits - np.log(np.sum(np.exp(logits - np.max(logits))))


@log_softmax.mistake(
    "You divide by the logarithm of the sum. What does a logarithm do to a quotient?", credit=0.5
)
def divides_by_the_logarithm(logits):
    shifted = logits - np.max(logits)
    return shifted / np.log(np.sum(np.exp(shifted)))


@log_softmax.mistake(
    "The logarithm of a sum is not the sum of the logarithms. Check the order of the two.",
    credit=0.25,
)
def sum_of_the_logarithms(logits):
    shifted = logits - np.max(logits)
    return shifted - np.sum(np.log(np.exp(shifted)))


@log_softmax.mistake(
    "You take the logarithm of the plain softmax, which has already overflowed or underflowed. "
    "Which formula never computes the probabilities?",
    credit=0.25,
)
def logarithm_of_the_plain_softmax(logits):
    return np.log(losses.softmax(logits))


@log_softmax.mistake(
    "You subtract the total of the shifted logits. Can a logarithm undo the exponentials when a "
    "sum stands between them?",
    credit=0.25,
)
def logarithm_cancels_the_exponentials(logits):
    shifted = logits - np.max(logits)
    return shifted - np.sum(shifted)


@log_softmax.mistake(
    "You put the softmax probabilities through the formula. What does x′ stand for in it?",
    credit=0.25,
)
def probabilities_for_shifted_logits(logits):
    p = information.stable_softmax(logits)
    return p - np.log(np.sum(np.exp(p)))


@exercise(reference=information.nll_loss, needs=["cross_entropy_index"])
def nll_loss(rng):
    yield Case("the true class is the favourite", 1, np.log([0.2, 0.7, 0.1]), public=True)
    yield Case("the true class is the first", 0, np.log([0.2, 0.7, 0.1]), public=True)
    yield Case("the true class is the last", 3, np.log([0.4, 0.3, 0.25, 0.05]), public=True)
    yield Case("a sure and right estimate", 0, [0.0, -45.0, -40.0])
    yield Case("a confident error", 1, np.log([0.97, 0.03]))
    yield Case("a uniform estimate", 2, np.log(np.full(5, 0.2)))
    for label, size in [(0, 2), (0, 4), (3, 6), (9, 10), (11, 15)]:
        yield Case(f"class {label} of {size}", label, np.log(distribution(rng, size)))


@nll_loss.mistake("You take the logarithm of a negative number. What does the argument hold?")
def second_logarithm(label, log_probabilities):
    return -np.log(log_probabilities[label])


@nll_loss.mistake("Your loss is negative. What does the N of NLL stand for?", credit=0.5)
def log_likelihood(label, log_probabilities):
    return log_probabilities[label]


@nll_loss.mistake("You add up all the classes. Which one does the label single out?")
def every_class(label, log_probabilities):
    return -np.sum(log_probabilities)


@nll_loss.mistake("You read the class just before the true one. Where do labels start?", credit=0.5)
def previous_class(label, log_probabilities):
    return -log_probabilities[label - 1]


@nll_loss.mistake(
    "You score the model's favourite class. Which argument says what the true class is?"
)
def likeliest_class(label, log_probabilities):
    return -np.max(log_probabilities)


@nll_loss.mistake(
    "You multiply all the classes by the label, so class 0 is always free. Is a label a weight, "
    "or a position?"
)
def label_as_a_weight(label, log_probabilities):
    return -np.sum(label * log_probabilities)
