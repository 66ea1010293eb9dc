"""Cases, known mistakes and quiz keys of the assignment `losses`."""

import numpy as np

from course_lib.authoring import Case, Number, TrueFalse, exercise, quiz
from course_lib.reference import losses

quiz(
    "mse_by_hand",
    Number(
        "mse_on_paper",
        4,
        "The differences are 2, -2, -2 and 2. Each square is 4, and so is their mean.",
        tolerance=0.01,
    ),
)


@exercise(reference=losses.mse)
def mse(rng):
    yield Case("errors of both signs", [1.0, 2.0, 3.0], [2.0, -2.0, 3.0], public=True)
    yield Case("the worked example", [6.0, 1, 5, 3, 5], [10.0, 1, 2, 3, 5], public=True)
    yield Case("a perfect estimate", [0.5, 7.0], [0.5, 7.0], public=True)
    yield Case(
        "a table of 2 rows and 3 columns",
        [[1.0, 2, 3], [4, 5, 6]],
        [[1.0, 2, 5], [3, 5, 6.5]],
        public=True,
    )
    yield Case("a single value", [2.5], [-1.0])
    yield Case("errors that would cancel out", [0.0, 0, 0, 0], [3.0, -3, 1, -1])
    yield Case("one outlier", [1.0, 2, 3, 4, 5, 6], [1.0, 2, 3, 4, 5, 306])
    yield Case("small errors", [0.1, 0.2, 0.3], [0.101, 0.198, 0.3])
    yield Case("negative values, all exact", [-1.0, -2.5, -4], [-1.0, -2.5, -4])
    for label, shape in [
        ("a short vector", 4),
        ("a longer vector", 17),
        ("a table of 3 rows and 5 columns", (3, 5)),
        ("a table of one column", (4, 1)),
        ("an array of three dimensions", (2, 3, 4)),
    ]:
        yield Case(label, rng.normal(0, 3, shape), rng.normal(0, 3, shape))


@mse.mistake(
    "This is the total of the squares, which grows with their number. What is the M for?",
    credit=0.5,
)
def sum_of_squares(reference, estimate):
    return np.sum((reference - estimate) ** 2)


@mse.mistake(
    "Errors of opposite signs cancel out before you square. Which comes first, the square or "
    "the mean?",
    credit=0.25,
)
def square_of_the_mean(reference, estimate):
    return np.mean(reference - estimate) ** 2


@mse.mistake(
    "Errors of opposite signs cancel out. What happens to each one before the mean?", credit=0.25
)
def mean_difference(reference, estimate):
    return np.mean(reference - estimate)


@mse.mistake(
    "This is the mean absolute error, another loss. In the MSE, how much does an error of 4 count?",
    credit=0.25,
)
def mean_absolute_error(reference, estimate):
    return np.mean(np.abs(reference - estimate))


@mse.mistake("This is the root of the MSE. Is there a square root in the formula?", credit=0.5)
def root_of_the_mse(reference, estimate):
    return np.sqrt(losses.mse(reference, estimate))


@mse.mistake(
    "This is half of the MSE, as some books define it. What does our formula divide by?", credit=0.5
)
def halved(reference, estimate):
    return losses.mse(reference, estimate) / 2


@mse.mistake(
    "Right for a vector, but not for a table: `len` counts its rows. What should n count?",
    credit=0.5,
)
def divides_by_the_rows(reference, estimate):
    return np.sum((reference - estimate) ** 2) / len(reference)


@mse.mistake(
    "On a table you return one number for each column. Python's own `sum`, like a `for` loop, "
    "takes a table row by row. Which numpy functions take in every entry?",
    credit=0.5,
)
def one_value_per_column(reference, estimate):
    return sum((reference - estimate) ** 2) / len(reference)


@mse.mistake("You return all the squares. A loss is one number: which step is left?", credit=0.25)
def squares_not_averaged(reference, estimate):
    return (reference - estimate) ** 2


@mse.mistake(
    "In Python, `^` is not a power: it works on the bits of integers. How is x² written?",
    credit=0.5,
)
def caret_for_power(reference, estimate):
    return np.mean((reference - estimate) ^ 2)


@mse.mistake(
    "You square the total of the errors, in which opposite signs have already cancelled out. "
    "Which comes first, the square or the sum?",
    credit=0.25,
)
def square_of_the_total(reference, estimate):
    return np.sum(reference - estimate) ** 2 / reference.size


@mse.mistake(
    "You divide the distance between the two arrays by n, and a distance holds a square root. Is "
    "there one in the formula?",
    credit=0.5,
)
def distance_over_n(reference, estimate):
    return np.linalg.norm(reference - estimate) / reference.size


quiz(
    "best_pace",
    Number(
        "pace_first_week",
        3,
        "The curve of the first week is lowest near 3 minutes per kilometre.",
        tolerance=0.3,
    ),
    Number(
        "pace_second_week",
        4,
        "The curve of the second week is lowest near 4. Five trips out of six still say 3, but "
        "the square of the one large error outweighs them all.",
        tolerance=0.3,
    ),
)

quiz(
    "dice_by_hand",
    Number(
        "dice_of_picture",
        0.6,
        "The reference has 12 pixels, the estimate 8, and they share 6: 2 × 6 / (12 + 8) = 0.6.",
        tolerance=0.011,
    ),
    Number(
        "dice_of_soft_mask",
        0.75,
        "The overlap is 0.9 + 0.6 = 1.5 and each mask sums to 2: 2 × 1.5 / 4 = 0.75.",
        tolerance=0.011,
    ),
)


def binary_masks(rng, shape):
    """Two random masks, each with a pixel of its own, that share a pixel and miss another."""
    masks = rng.integers(0, 2, (2, np.prod(shape))).astype(float)
    masks[:, :4] = [[1, 1, 0, 0], [1, 0, 1, 0]]
    return masks.reshape(2, *shape)


def mask_cases(rng):
    """The cases of both `dice` and `dice_loss`, whose contracts are the same."""
    yield Case("one pixel in common", [1.0, 1, 1, 0, 0, 0], [0.0, 0, 1, 1, 0, 0], public=True)
    yield Case("two soft masks", [1.0, 0.5, 0], [0.8, 0.4, 0.3], public=True)
    yield Case(
        "images of 2 rows and 3 columns",
        [[1.0, 1, 0], [1, 0, 0]],
        [[1.0, 1, 1], [1, 1, 0]],
        public=True,
    )
    yield Case("two empty masks", [0.0, 0, 0], [0.0, 0, 0], public=True)
    yield Case("only the reference is empty", [0.0, 0, 0], [0.0, 1, 0], public=True)
    yield Case("only the estimate is empty", [1.0, 1, 0], [0.0, 0, 0], public=True)
    yield Case("two empty images", np.zeros((2, 4)), np.zeros((2, 4)))
    yield Case("identical binary masks", [0.0, 1, 1, 0, 1], [0.0, 1, 1, 0, 1])
    yield Case("masks that do not touch", [1.0, 1, 0, 0, 0], [0.0, 0, 0, 1, 1])
    yield Case("an object seen in an empty image", np.zeros((2, 2)), [[0.0, 0.7], [0, 0.2]])
    yield Case("identical soft masks", [0.2, 0.9, 0.4], [0.2, 0.9, 0.4])
    yield Case("very faint masks", [0.1, 0.05, 0, 0.02], [0.2, 0, 0.03, 0.1])
    yield Case("one mask inside the other", [1.0, 1, 1, 1, 1, 1, 0], [0.0, 0, 1, 0, 0, 0, 0])
    yield Case("binary vectors", *binary_masks(rng, (11,)))
    yield Case("binary images", *binary_masks(rng, (4, 6)))
    yield Case("binary volumes", *binary_masks(rng, (2, 3, 4)))
    yield Case(
        "a soft estimate of a binary image", binary_masks(rng, (3, 5))[0], rng.random((3, 5))
    )
    yield Case("soft vectors", rng.random(7), rng.random(7))


@exercise(reference=losses.dice)
def dice(rng):
    yield from mask_cases(rng)


def ratio(numerator, denominator):
    """A quotient that is 1 for empty masks, so that a mistake has one fault only."""
    return numerator / denominator if denominator else 1.0


@dice.mistake(
    "With your formula, two identical binary masks score 0.5. The denominator counts a shared "
    "pixel once in each mask: what makes up for that?",
    credit=0.5,
)
def no_factor_two(reference, estimate):
    return ratio(np.sum(reference * estimate), np.sum(reference) + np.sum(estimate))


@dice.mistake(
    "Two empty masks give 0 / 0. What does the contract ask for in that case?", credit=0.75
)
def divides_zero_by_zero(reference, estimate):
    return 2 * np.sum(reference * estimate) / (np.sum(reference) + np.sum(estimate))


@dice.mistake(
    "Two things to look at: identical binary masks should score 1, not 0.5, and two empty masks "
    "give 0 / 0.",
    credit=0.25,
)
def no_factor_two_nor_empty_case(reference, estimate):
    return divides_zero_by_zero(reference, estimate) / 2


@dice.mistake(
    "Two empty masks score 0 here. Is 'nothing there' a bad answer when nothing is there?",
    credit=0.75,
)
def empty_masks_score_zero(reference, estimate):
    return 2 * np.sum(reference * estimate) / (np.sum(reference) + np.sum(estimate) + 1e-12)


@dice.mistake(
    "You give full marks as soon as one mask is empty. When exactly is the denominator zero?",
    credit=0.75,
)
def one_empty_mask_scores_one(reference, estimate):
    return losses.dice(reference, estimate) if reference.any() and estimate.any() else 1.0


@dice.mistake(
    "This is the overlap divided by the union, known as Jaccard's index. What is Dice's "
    "denominator?",
    credit=0.25,
)
def jaccard(reference, estimate):
    overlap = np.sum(reference * estimate)
    return ratio(overlap, np.sum(reference) + np.sum(estimate) - overlap)


@dice.mistake(
    "`==` also counts the background, where both masks are 0. Which operation gives 1 only where "
    "both are 1?",
    credit=0.25,
)
def counts_the_background(reference, estimate):
    return ratio(2 * np.sum(reference == estimate), np.sum(reference) + np.sum(estimate))


@dice.mistake(
    "You divide by the number of pixels in the arrays. The size of a mask counts only the pixels "
    "of the object.",
    credit=0.5,
)
def divides_by_array_sizes(reference, estimate):
    if not reference.any() and not estimate.any():
        return 1.0
    return 2 * np.sum(reference * estimate) / (reference.size + estimate.size)


@dice.mistake(
    "Right for binary masks, but a soft value is turned into 0 or 1. How much should a pixel at "
    "0.8 count?",
    credit=0.5,
)
def rounds_soft_masks(reference, estimate):
    return losses.dice(reference > 0.5, estimate > 0.5)


@dice.mistake(
    "A logical 'and' takes 0.4 for True, so a faint pixel overlaps as much as a sure one. How "
    "does the soft formula measure the overlap?",
    credit=0.5,
)
def logical_overlap(reference, estimate):
    overlap = np.sum(np.logical_and(reference, estimate))
    return ratio(2 * overlap, np.sum(reference) + np.sum(estimate))


@dice.mistake(
    "Some papers square the values in the denominator. It shows on soft masks: does our formula?",
    credit=0.5,
)
def squared_denominator(reference, estimate):
    return ratio(2 * np.sum(reference * estimate), np.sum(reference**2) + np.sum(estimate**2))


@dice.mistake(
    "Right for binary masks, but your overlap counts only the pixels where both masks are exactly "
    "1. What should 0.5 and 0.4 add to it?",
    credit=0.5,
)
def overlap_of_exact_ones(reference, estimate):
    overlap = np.sum((reference == 1) & (estimate == 1))
    return ratio(2 * overlap, np.sum(reference) + np.sum(estimate))


@dice.mistake(
    "Right for binary masks, but soft ones score too high. How much should a pixel at 0.4 count, "
    "in a mask's size and in the overlap?",
    credit=0.5,
)
def faint_pixels_count_whole(reference, estimate):
    return losses.dice(reference > 0, estimate > 0)


@dice.mistake(
    "Your overlap is right, but you measure a mask by counting its pixels above 0. What is the "
    "size of a soft mask?",
    credit=0.5,
)
def sizes_by_counting(reference, estimate):
    sizes = np.count_nonzero(reference) + np.count_nonzero(estimate)
    return ratio(2 * np.sum(reference * estimate), sizes)


@dice.mistake(
    "Adding 1 above and below the fraction avoids 0 / 0, but it changes the other results too. "
    "Which case alone needs special care?",
    credit=0.5,
)
def smoothed(reference, estimate):
    return (2 * np.sum(reference * estimate) + 1) / (np.sum(reference) + np.sum(estimate) + 1)


@exercise(reference=losses.dice_loss, needs=["dice"])
def dice_loss(rng):
    yield from mask_cases(rng)


@dice_loss.mistake("This is the Dice itself, which is highest for a perfect mask. And a loss?")
def dice_itself(reference, estimate):
    return losses.dice(reference, estimate)


@dice_loss.mistake(
    "Lower is better, as it should be, but a perfect mask costs -1 instead of 0.", credit=0.5
)
def minus_dice(reference, estimate):
    return -losses.dice(reference, estimate)


@dice_loss.mistake(
    "Your loss is negative, and lowest for the worst mask. Check the subtraction.", credit=0.5
)
def dice_minus_one(reference, estimate):
    return losses.dice(reference, estimate) - 1


@dice_loss.mistake("With an inverse, a perfect mask costs 1 and the worst has no finite cost.")
def inverse_of_dice(reference, estimate):
    return 1 / np.float64(losses.dice(reference, estimate))


@dice_loss.mistake(
    "You turn the soft estimate into 0s and 1s, so a small improvement no longer lowers the loss. "
    "Use the values as they come.",
    credit=0.5,
)
def rounds_the_estimate(reference, estimate):
    return losses.dice_loss(reference, estimate > 0.5)


@dice_loss.mistake(
    "Two empty masks give 0 / 0. Which of your functions already deals with that?", credit=0.75
)
def forgets_empty_masks(reference, estimate):
    return 1 - divides_zero_by_zero(reference, estimate)


@dice_loss.mistake(
    "Adding 1 above and below the fraction avoids 0 / 0, but it changes the other results too.",
    credit=0.5,
)
def smoothed_by_one(reference, estimate):
    return 1 - (2 * np.sum(reference * estimate) + 1) / (np.sum(reference) + np.sum(estimate) + 1)


quiz(
    "softmax_by_hand",
    Number(
        "three_percentages",
        [20, 20, 60],
        "The exponential undoes the logarithm, which leaves 1, 1 and 3, out of a total of 5: "
        "20 %, 20 % and 60 %.",
        tolerance=0.5,
    ),
)


@exercise(reference=losses.softmax)
def softmax(rng):
    # Some logit is always above -4: below that, a tiny epsilon in the denominator would show.
    yield Case("two classes", [0.0, 1.0], public=True)
    yield Case("the worked example, as integers", [-1, 1, 3], public=True)
    yield Case("the largest logit in the middle", [0.5, 2.0, -1.5, 1.0], public=True)
    yield Case("a single class", [2.0], public=True)
    yield Case("equal logits", [0.7, 0.7, 0.7, 0.7, 0.7])
    yield Case("all logits at zero", [0.0, 0.0, 0.0])
    yield Case("negative logits only", [-3.0, -0.5, -2.0, -7.5])
    yield Case("logits that sum to zero", [-2.0, 0.5, 1.5])
    yield Case("integer logits", [4, 0, 2, 2, -3])
    yield Case("large logits", [50.0, 47.5, 49.0])
    yield Case("logits far apart", [-50.0, 20.0, 0.0, 12.0])
    for size in (2, 6, 10):
        yield Case(f"{size} random logits", rng.uniform(-3, 5, size))


@softmax.mistake(
    "You divide the logits themselves by their total, so a negative logit gets a negative "
    "probability. Which step comes first?",
    credit=0.25,
)
def no_exponential(logits):
    return logits / np.sum(logits)


@softmax.mistake(
    "These numbers are positive, but they do not sum to 1. Which step is left?", credit=0.25
)
def not_normalised(logits):
    return np.exp(logits)


@softmax.mistake(
    "You divide by the total of the logits. It should be the total of what?", credit=0.5
)
def divides_by_the_logits(logits):
    return np.exp(logits) / np.sum(logits)


@softmax.mistake(
    "The exponential of a sum is not the sum of the exponentials. Look at the order of the two "
    "in your denominator.",
    credit=0.25,
)
def exponential_of_the_sum(logits):
    return np.exp(logits) / np.exp(np.sum(logits))


@softmax.mistake(
    "These are percentages. The contract asks for probabilities, which sum to 1.", credit=0.5
)
def percentages(logits):
    return 100 * losses.softmax(logits)


@softmax.mistake(
    "Your highest logit gets the lowest probability. Look for a stray minus sign.", credit=0.5
)
def reversed_order(logits):
    return losses.softmax(-logits)


@softmax.mistake(
    "With integer logits, your results are cut down to whole numbers: an array made by "
    "`zeros_like` or `copy` holds the same type as its model. Store them in an array of floats.",
    credit=0.75,
)
def stored_as_integers(logits):
    return losses.softmax(logits).astype(logits.dtype)


@softmax.mistake(
    "Each exponential is divided by the total so far, so the first class always gets 1. When is "
    "the total complete?",
    credit=0.25,
)
def running_total(logits):
    return np.exp(logits) / np.cumsum(np.exp(logits))


@softmax.mistake(
    "This is the sigmoid of each logit, taken on its own. In softmax the classes compete: what do "
    "they all share?"
)
def sigmoid_of_each(logits):
    return 1 / (1 + np.exp(-logits))


quiz(
    "softmax_facts",
    TrueFalse(
        "plus_ten",
        True,
        "[12, 18, 19] is [2, 8, 9] plus 10. Each exponential is multiplied by exp(10), and so is "
        "their total: the factor cancels.",
    ),
    TrueFalse(
        "times_two",
        False,
        "Doubling the logits doubles the gaps between them, and the gaps are what counts: the "
        "last class goes from 73 % to 88 %.",
    ),
    TrueFalse(
        "four_and_sixteen",
        False,
        "A probability is proportional to the exponential of its logit. The ratio is "
        "exp(16 - 4), about 163,000, not 4.",
    ),
    TrueFalse(
        "own_logit",
        True,
        "A probability moves with its own logit, down as well as up: its exponential shrinks "
        "while the others stay.",
    ),
    TrueFalse(
        "other_logit",
        False,
        "Raising the third logit raises the total by which all are divided, so the first two "
        "probabilities fall.",
    ),
    TrueFalse("four_ones", True, "Four equal exponentials each make a quarter of their total."),
    TrueFalse(
        "all_below_zero",
        True,
        "The exponential of a negative number is positive, so softmax is defined. It keeps the "
        "order of the logits, and -4 is the highest.",
    ),
    TrueFalse(
        "some_below_zero",
        False,
        "An exponential is never 0. The logits -2 and -7 get small probabilities, but positive "
        "ones.",
    ),
)
