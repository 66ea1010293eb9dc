"""Cases and known mistakes of the lab on images."""

import numpy as np

from course_lib.authoring import (
    Accuracy,
    Case,
    Choice,
    Number,
    Raises,
    TrueFalse,
    exercise,
    quiz,
)
from course_lib.kit.data import load_test
from course_lib.reference import images


def grey(rows):
    """Pixels stored as MNIST stores them: one byte each."""
    return np.array(rows, dtype=np.uint8)


def random_image(rng, height, width):
    return grey(rng.integers(0, 256, (height, width)))


def random_binary(rng, height, width):
    return rng.integers(0, 2, (height, width))


def drawn(*rows):
    """A binary image, from rows in which # is a lit pixel."""
    return np.array([[int(sign == "#") for sign in row] for row in rows])


quiz(
    "first_look",
    Number("image_count", 1000, "It is the first number of `images.shape`, or `len(images)`."),
    Number("pixels_per_image", 784, "An image has 28 rows of 28 pixels."),
    Number("last_label", 6, "Indices start at 0, so the last label is `labels[999]`."),
    Number("pixel_value", 90, "The row comes before the column: `images[0][10, 13]`."),
)


@exercise(reference=images.scan_pixels)
def scan_pixels(rng):
    yield Case("two rows of three", [[10, 20, 30], [40, 50, 60]], public=True)
    yield Case("a square of MNIST bytes", grey([[0, 255], [200, 0]]), public=True)
    yield Case("a single row", [[7, 3, 5]], public=True)
    yield Case("a single pixel", grey([[9]]))
    yield Case("a single column", grey([[4], [250], [0], [17]]))
    yield Case("one long row", random_image(rng, 1, 6))
    yield Case("repeated values", [[5, 5, 0], [0, 5, 5]])
    yield Case("a black border", grey([[0, 0, 0, 0], [0, 255, 128, 0], [0, 0, 0, 0]]))
    for height, width in ((2, 5), (5, 3), (4, 4), (6, 7)):
        yield Case(f"{height} rows of {width}", random_image(rng, height, width))


@scan_pixels.mistake(
    "You read down the columns. Which index should change at every pixel?", credit=0.5
)
def by_columns(image):
    return images.scan_pixels(image.T)


@scan_pixels.mistake("Your result still holds rows. It should be one flat list of numbers.")
def keeps_the_rows(image):
    return image.tolist()


@scan_pixels.mistake("Only the first row is there. How far is your `return` indented?", credit=0.25)
def first_row_only(image):
    return image[0].tolist()


@scan_pixels.mistake("Only the last row is there. Where do you create the empty list?", credit=0.25)
def last_row_only(image):
    return image[-1].tolist()


@scan_pixels.mistake(
    "This only works on square images. `len(image)` counts the rows alone.", credit=0.5
)
def assumes_a_square(image):
    return [image[i, j] for i in range(len(image)) for j in range(len(image))]


def extrema_cases(rng):
    yield Case("two rows of three, with no 0", [[50, 20, 90], [30, 70, 40]], public=True)
    yield Case("three rows of MNIST bytes", grey([[0, 255], [200, 100], [60, 60]]), public=True)
    yield Case("a single row", [[8, 3, 5]], public=True)
    yield Case("a single pixel", grey([[9]]))
    yield Case("a single column", grey([[4], [250], [17]]))
    yield Case("a white row and a white column", grey([[255, 255, 255], [255, 3, 140]]))
    yield Case("a black row and a black column", grey([[0, 130, 12], [0, 0, 0]]))
    yield Case("values that only fall", [[240, 200, 160], [120, 80, 40]])
    yield Case("values that only rise", grey([[10, 60], [110, 160], [210, 250]]))
    for height, width in ((3, 5), (6, 3), (4, 4), (5, 7)):
        yield Case(f"{height} rows of {width}", random_image(rng, height, width))


@exercise(reference=images.row_extrema, needs=["scan_pixels"])
def row_extrema(rng):
    yield from extrema_cases(rng)


@row_extrema.mistake(
    "These are the extrema of the columns. Which axis runs along a row?", credit=0.5
)
def of_the_columns(image):
    return images.column_extrema(image)


@exercise(reference=images.column_extrema, needs=["scan_pixels", "row_extrema"])
def column_extrema(rng):
    yield from extrema_cases(rng)


@column_extrema.mistake("These are the extrema of the rows. Which axis runs down a column?")
def of_the_rows(image):
    return images.row_extrema(image)


def add_extrema_mistakes(extrema, right):
    """The mistakes that rows and columns share."""

    @extrema.mistake(
        "These are the extrema of the whole image. You need two lists of values.", credit=0.25
    )
    def of_the_whole_image(image):
        return image.min(), image.max()

    @extrema.mistake(
        "The values are right, but look at their order: which list comes first?", credit=0.5
    )
    def maxima_first(image):
        return right(image)[::-1]

    @extrema.mistake(
        "All your minima are 0. Can any pixel be smaller than your starting value?", credit=0.5
    )
    def minimum_starts_at_zero(image):
        minima, maxima = right(image)
        return np.zeros_like(minima), maxima

    @extrema.mistake(
        "Each result remembers the earlier ones. When should the search start afresh?", credit=0.5
    )
    def never_starts_afresh(image):
        minima, maxima = right(image)
        return np.minimum.accumulate(minima), np.maximum.accumulate(maxima)

    @extrema.mistake(
        "You return many (minimum, maximum) pairs. One pair of lists is expected.", credit=0.5
    )
    def list_of_pairs(image):
        return list(zip(*right(image)))


add_extrema_mistakes(row_extrema, images.row_extrema)
add_extrema_mistakes(column_extrema, images.column_extrema)


@column_extrema.mistake(
    "Your minima and maxima are the same, and the image has changed. Does `image[0]` make a new "
    "array?",
    credit=0.25,
)
def both_are_the_first_row(image):
    minima, maxima = image[0], image[0]
    for row in image[1:]:
        minima[:] = np.minimum(minima, row)
        maxima[:] = np.maximum(maxima, row)
    return minima, maxima


quiz(
    "margins",
    Number("first_row_with_ink", 5, "Rows 0 to 4 have a maximum of 0, so they are all black."),
    Number("last_column_with_ink", 23, "Columns 24 to 27 have a maximum of 0."),
)


@exercise(reference=images.binarize, picture="image")
def binarize(rng):
    ramp = grey([[0, 126, 127], [128, 200, 255]])
    yield Case("pixels on both sides of 127", ramp, 127, public=True)
    yield Case("another threshold", [[10, 60], [50, 51], [200, 0]], 50, public=True)
    yield Case("the lowest threshold allowed", grey([[0, 1, 255]]), 0, public=True)
    yield Case("the highest threshold allowed", grey([[0, 254, 255]]), 255, public=True)
    yield Case("a threshold above 255", ramp, 256, public=True, expect=Raises(ValueError))
    yield Case("a threshold below 0", ramp, -1, public=True, expect=Raises(ValueError))
    yield Case("pixels next to the threshold", grey([[199, 200], [201, 255], [0, 200]]), 200)
    yield Case("a threshold of 0", grey([[0, 2, 0, 1], [255, 0, 90, 0]]), 0)
    yield Case("a threshold of 1", [[0, 1, 2, 3, 255]], 1)
    yield Case("a threshold of 254", grey([[255], [254], [253], [255]]), 254)
    yield Case("a threshold of 255", grey([[255, 255], [3, 254]]), 255)
    yield Case("a dark image", [[3, 9, 4], [8, 1, 5], [2, 6, 7]], 4)
    yield Case("a bright image", grey([[210, 250, 180, 140], [255, 130, 199, 201]]), 100)
    for height, width, threshold in ((3, 5, 127), (6, 4, 90), (5, 7, 160)):
        yield Case(f"{height} rows of {width}", random_image(rng, height, width), threshold)
    yield Case("a threshold just too high", grey([[5, 255]]), 256, expect=Raises(ValueError))
    yield Case("a negative threshold", [[0, 80], [9, 3]], -1, expect=Raises(ValueError))


@binarize.mistake("A pixel equal to the threshold comes out lit. Read the rule again.", credit=0.75)
def lights_the_threshold(image, threshold):
    return images.binarize(image, threshold) | (image == threshold)


@binarize.mistake(
    "Your lit pixels are worth 255. Which two values does a binary image hold?", credit=0.5
)
def lit_is_255(image, threshold):
    return 255 * images.binarize(image, threshold)


@binarize.mistake("This is the negative of the picture. Which pixels should be lit?", credit=0.5)
def negative(image, threshold):
    return 1 - images.binarize(image, threshold)


@binarize.mistake("You always cut at 127, whatever `threshold` is.", credit=0.5)
def always_127(image, threshold):
    return images.binarize(image, 127 if 0 <= threshold <= 255 else threshold)


@binarize.mistake(
    "The picture is wiped out. What does your second step do to the 1s of the first?", credit=0.25
)
def wipes_its_ones(image, threshold):
    return images.binarize(images.binarize(image, threshold), threshold)


@binarize.mistake(
    "The pictures are right, but no threshold is refused. When do you `raise`?", credit=0.75
)
def refuses_nothing(image, threshold):
    return image.astype(int) > threshold


@binarize.mistake("You refuse the thresholds 0 and 255, which are both allowed.", credit=0.75)
def refuses_the_ends(image, threshold):
    return images.binarize(image, threshold if 0 < threshold < 255 else -1)


@binarize.mistake(
    "The pictures are right, but on a bad threshold you just return nothing. How does a function "
    "tell its caller of an error?",
    credit=0.75,
)
def returns_without_raising(image, threshold):
    return images.binarize(image, threshold) if 0 <= threshold <= 255 else None


@binarize.mistake(
    "The dark pixels are right, but the lit ones keep their grey level. Which two values does a "
    "binary image hold?",
    credit=0.25,
)
def lit_pixels_stay_grey(image, threshold):
    return image * images.binarize(image, threshold)


@binarize.mistake(
    "The values are right, but they come as one flat list. What shape should the result have?",
    credit=0.5,
)
def flattened(image, threshold):
    return images.binarize(image, threshold).ravel()


quiz(
    "thresholds",
    Choice(
        "when_threshold_rises",
        "b",
        "Fewer pixels stay above a higher threshold, so the strokes thin out, then break.",
        options="abc",
    ),
    Number("lit_at_255", 0, "No pixel is strictly above 255, not even a white one."),
)


@exercise(reference=images.to_ascii)
def to_ascii(rng):
    yield Case("a small 7", drawn("###", "..#", ".#.", ".#."), public=True)
    yield Case("a gap in a row", drawn("#.#", ".##"), public=True)
    yield Case("an empty row at the top", drawn("..", ".#", "##"), public=True)
    yield Case("a single lit pixel", drawn("#"))
    yield Case("a single row", drawn(".##.#"))
    yield Case("a single column", drawn("#", ".", "#", "#"))
    yield Case("an empty row in the middle", drawn("##..", "....", "..##"))
    yield Case("a margin at the top and on the left", drawn("....", "....", "..##", "..#."))
    yield Case("all lit", drawn("###", "###"))
    for height, width in ((3, 6), (7, 4), (5, 5)):
        yield Case(f"{height} rows of {width}", random_binary(rng, height, width))


@to_ascii.mistake(
    "The picture is flipped over its diagonal. Each line should show one row.", credit=0.5
)
def transposed(binary):
    return images.to_ascii(binary.T)


@to_ascii.mistake("The X and the space are swapped.", credit=0.5)
def swapped_signs(binary):
    return images.to_ascii(1 - binary)


@to_ascii.mistake("Everything is on one line. What should come at the end of a row?", credit=0.5)
def one_line(binary):
    return images.to_ascii(binary.reshape(1, -1))


@to_ascii.mistake(
    "Each pixel has a line of its own. In which loop do you end the line?", credit=0.5
)
def one_pixel_a_line(binary):
    return images.to_ascii(binary.reshape(-1, 1))


@to_ascii.mistake("There is an extra space between pixels. One pixel is one character.", credit=0.5)
def spaced_out(binary):
    return "\n".join(" ".join(line) for line in images.to_ascii(binary).split("\n"))


@to_ascii.mistake(
    "The blanks at the start are gone, and they are part of the picture.", credit=0.75
)
def stripped(binary):
    return images.to_ascii(binary).strip()


@to_ascii.mistake("This is a list of lines. They still have to become one string.", credit=0.5)
def list_of_lines(binary):
    return images.to_ascii(binary).split("\n")


@to_ascii.mistake(
    "The lit pixels are all pushed to the left. What should a dark pixel add to its line?",
    credit=0.5,
)
def dark_pixels_left_out(binary):
    return "\n".join("X" * int(row.sum()) for row in binary)


def counting_cases(rng):
    yield Case("a small 4", drawn("#.#.", "####", "..#."), public=True)
    yield Case("rows with gaps", drawn("#.#.#", ".#..."), public=True)
    yield Case("nothing lit", drawn("...", "..."), public=True)
    yield Case("a single row", drawn("##.###.#"))
    yield Case("a single column", drawn("#", ".", "#"))
    yield Case("all lit", drawn("#####", "#####"))
    yield Case("the fullest row comes first", drawn("##.#", ".#..", "....", "#..#"))
    yield Case("the fullest row comes last", drawn("#.#...", "......", ".##.##"))
    yield Case("two equally full rows", drawn("#.#", "..#", "#.#", "..#"))
    yield Case("a black image", drawn("..", "..", ".."))
    for height, width in ((3, 14), (7, 10), (4, 20)):
        yield Case(f"{height} rows of {width}", random_binary(rng, height, width))


@exercise(reference=images.lit_per_row)
def lit_per_row(rng):
    yield from counting_cases(rng)


@lit_per_row.mistake(
    "These are the counts of the columns. Which axis runs along a row?", credit=0.5
)
def lit_per_column(binary):
    return images.lit_per_row(binary.T)


@lit_per_row.mistake(
    "This is the count of the whole image. You need one count for each row.", credit=0.25
)
def one_total(binary):
    return binary.sum()


@lit_per_row.mistake(
    "Each count includes the rows above. When should the counter go back to 0?", credit=0.5
)
def running_total(binary):
    return np.cumsum(images.lit_per_row(binary))


@lit_per_row.mistake("You count the dark pixels. Which value means lit?", credit=0.5)
def counts_the_dark(binary):
    return images.lit_per_row(1 - binary)


@lit_per_row.mistake(
    "A row with no lit pixel is missing from your list. What is its count?", credit=0.75
)
def skips_empty_rows(binary):
    return [row.sum() for row in binary if row.any()]


@exercise(reference=images.max_lit_per_row, needs=["lit_per_row", "row_extrema"])
def max_lit_per_row(rng):
    yield from counting_cases(rng)


@max_lit_per_row.mistake(
    "This is the index of the fullest row. How many lit pixels has it?", credit=0.25
)
def index_of_the_row(binary):
    return np.argmax(images.lit_per_row(binary))


@max_lit_per_row.mistake(
    "This is the count of the fullest column, not of the fullest row.", credit=0.5
)
def fullest_column(binary):
    return images.max_lit_per_row(binary.T)


@max_lit_per_row.mistake("This is the largest pixel. Count first, then look for the largest.")
def largest_pixel(binary):
    return binary.max()


@max_lit_per_row.mistake("You add up all the rows. Only the fullest one matters.")
def adds_the_rows(binary):
    return binary.sum()


@max_lit_per_row.mistake(
    "This is the longest stretch of lit pixels side by side. Must the lit pixels of a row touch?",
    credit=0.25,
)
def longest_stretch(binary):
    longest = 0
    for row in binary:
        stretch = 0
        for pixel in row:
            stretch = stretch + 1 if pixel else 0
            longest = max(longest, stretch)
    return longest


quiz(
    "histogram",
    Number("commonest_for_ones", 4, "The tallest bar of the ones stands there."),
    TrueFalse(
        "a_cut_can_be_perfect",
        False,
        "Some ones and some eights have the same count, and a cut gives them the same answer.",
    ),
)


@exercise(
    reference=images.one_or_eight,
    needs=[
        "scan_pixels",
        "row_extrema",
        "column_extrema",
        "binarize",
        "to_ascii",
        "lit_per_row",
        "max_lit_per_row",
    ],
)
def one_or_eight(rng):
    digits, labels = load_test()
    kept = np.isin(labels, [1, 8])
    # Two bytes a pixel: small, and yet no sum or difference of pixels overflows.
    binaries, labels = images.binarize(digits[kept], 127).astype(np.int16), labels[kept]
    label = "the 2,109 ones and eights of the test set"
    yield Case(label, binaries, public=True, expect=Accuracy(labels, 0.9))
    # The same images: on any other sample, a rule near 90 % could pass the self-check and fail
    # here. Their order is secret, so replaying the list of labels earns nothing.
    order = rng.permutation(len(labels))
    yield Case(f"{label}, shuffled", binaries[order], expect=Accuracy(labels[order], 0.9))


@one_or_eight.mistake("You are nearly always wrong! On which side of the cut are the eights?")
def sides_swapped(binary):
    return 9 - images.one_or_eight(binary)


@one_or_eight.mistake(
    "Every image is read as a 1. Where is your cut on the histogram? Do you binarize twice?"
)
def always_one(binary):
    return 1


@one_or_eight.mistake("Every image is read as an 8. Is your measure the one on the histogram?")
def always_eight(binary):
    return 8


@one_or_eight.mistake("You return the result of the comparison. Return the digit itself.")
def true_or_false(binary):
    return images.one_or_eight(binary) == 8
