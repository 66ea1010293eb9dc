import gzip
import hashlib
from importlib.resources import files

import numpy as np
import pytest

from course_lib.kit import data

PUBLISHED_MD5 = {
    "train-images-idx3-ubyte": "6bbc9ace898e44ae57da46a324031adb",
    "train-labels-idx1-ubyte": "a25bea736e30d166cdddb491f175f624",
    "t10k-images-idx3-ubyte": "2646ac647ad5339dbf082846283269ea",
    "t10k-labels-idx1-ubyte": "27ae3e4e09519cfbb04c329615203637",
}
SIZES = {data.load_training: 10_000, data.load_validation: 50_000, data.load_test: 10_000}
each_loader = pytest.mark.parametrize("load", SIZES)


def md5(content):
    return hashlib.md5(content).hexdigest()


def as_idx(array):
    """The array as an IDX file of bytes."""
    header = np.array([0x800 + array.ndim, *array.shape], ">u4")
    return header.tobytes() + array.astype(np.uint8).tobytes()


@pytest.mark.parametrize("name", PUBLISHED_MD5)
def test_the_shipped_files_are_the_published_ones(name):
    packed = (files("course_lib.kit") / "mnist" / f"{name}.gz").read_bytes()
    assert md5(gzip.decompress(packed)) == PUBLISHED_MD5[name]


@pytest.mark.parametrize(
    ("load", "file"), [(data.load_whole_training_file, "train"), (data.load_test, "t10k")]
)
def test_a_whole_file_is_loaded_byte_for_byte(load, file):
    images, labels = load()
    assert md5(as_idx(images)) == PUBLISHED_MD5[f"{file}-images-idx3-ubyte"]
    assert md5(as_idx(labels)) == PUBLISHED_MD5[f"{file}-labels-idx1-ubyte"]


def test_training_and_validation_split_the_training_file_at_10000():
    parts = zip(data.load_training(10_000), data.load_validation(50_000), strict=True)
    for whole, (training, validation) in zip(data.load_whole_training_file(), parts, strict=True):
        assert np.array_equal(training, whole[:10_000])
        assert np.array_equal(validation, whole[10_000:])


def test_no_image_is_in_two_sets():
    sets = [{image.tobytes() for image in load(size)[0]} for load, size in SIZES.items()]
    assert len(set.union(*sets)) == sum(map(len, sets))


def test_default_sizes():
    assert [len(load()[0]) for load in SIZES] == [1000, 1000, 10_000]


@each_loader
@pytest.mark.parametrize("count", [0, 1, np.int64(7), np.uint8(200)])
def test_a_smaller_set_is_the_start_of_a_larger_one(load, count):
    images, labels = load(count)
    assert (images.dtype, labels.dtype) == (np.uint8, np.int64)
    assert np.array_equal(images, load(300)[0][:count])
    assert np.array_equal(labels, load(300)[1][:count])


@each_loader
def test_changing_what_was_loaded_spoils_no_later_load(load):
    images, labels = load(5)
    before = images.copy(), labels.copy()
    images[:], labels[:] = 1, -1
    assert all(map(np.array_equal, load(5), before))


@each_loader
def test_asking_for_too_many_says_how_many_there_are(load):
    size = SIZES[load]
    with pytest.raises(ValueError, match=f"has {size} images.* not {size + 1}"):
        load(size + 1)


@each_loader
@pytest.mark.parametrize("count", [-1, 2.5, "10", None])
def test_a_count_that_is_not_one_is_refused(load, count):
    with pytest.raises(ValueError, match=f"whole number.* not {count!r}"):
        load(count)
