import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage
from sklearn import preprocessing

from course_lib.kit.data import load_test, load_training, load_whole_training_file
from course_lib.reference import images

shapes = array_shapes(min_dims=2, max_dims=2, max_side=7)
greys = arrays(np.uint8, shapes)
binaries = arrays(int, shapes, elements=st.integers(0, 1))


def ones_and_eights(digits, labels):
    kept = np.isin(labels, [1, 8])
    return images.binarize(digits[kept], 127), labels[kept]


@given(greys)
def test_pixels_are_scanned_in_reading_order(image):
    assert images.scan_pixels(image) == [pixel for row in image for pixel in row]


@given(greys)
def test_extrema_agree_with_scipy(image):
    rows, columns = np.indices(image.shape)
    for extrema, groups in ((images.row_extrema, rows), (images.column_extrema, columns)):
        expected = ndimage.extrema(image, groups, np.unique(groups))[:2]
        assert np.array_equal(extrema(image), expected)


@given(greys, st.integers(0, 255))
def test_binarize_agrees_with_scikit_learn(image, threshold):
    expected = preprocessing.binarize(image, threshold=threshold)
    assert np.array_equal(images.binarize(image, threshold), expected)


def test_a_pixel_equal_to_the_threshold_is_dark():
    assert images.binarize(np.array([[126, 127, 128]]), 127).tolist() == [[0, 0, 1]]


@pytest.mark.parametrize("threshold", [-1, 256])
def test_a_threshold_out_of_range_is_refused(threshold):
    with pytest.raises(ValueError, match=f"not {threshold}"):
        images.binarize(np.zeros((2, 3), np.uint8), threshold)


@given(binaries)
def test_the_text_reads_back_as_the_image(binary):
    lines = images.to_ascii(binary).split("\n")
    assert [[" X".index(sign) for sign in line] for line in lines] == binary.tolist()


@given(binaries)
def test_counts_are_those_of_the_rows(binary):
    counts = [row.count(1) for row in binary.tolist()]
    assert images.lit_per_row(binary).tolist() == counts
    assert images.max_lit_per_row(binary) == max(counts)


def test_the_first_image_is_a_five():
    assert load_training(1)[1].tolist() == [5]


def test_the_cut_is_the_best_on_the_training_file():
    digits, labels = ones_and_eights(*load_whole_training_file())
    counts = np.array([images.max_lit_per_row(digit) for digit in digits])
    right = [np.sum((counts > cut) == (labels == 8)) for cut in range(29)]
    assert (np.argmax(right), max(right), len(labels)) == (images.WIDEST_ONE, 11_747, 12_593)


def test_accuracy_on_the_test_file():
    digits, labels = ones_and_eights(*load_test())
    accuracy = np.mean([images.one_or_eight(digit) for digit in digits] == labels)
    assert (len(labels), round(100 * accuracy, 2)) == (2109, 95.07)
