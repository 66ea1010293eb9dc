"""Cases and known mistakes of the lab on k-means.

Ties are set only between small whole numbers or halves, on which every way of computing a distance
is exact. Elsewhere, rounding would break a tie one way for |x - c|² and perhaps the other way for
|x|² - 2 x·c + |c|². Continuous random data has no ties.
"""

import numpy as np

from course_lib.authoring import Case, Choice, Number, TrueFalse, exercise, quiz
from course_lib.reference import clustering

FOUR = [[0.0, 0.0], [0.0, 2.0], [4.0, 0.0], [6.0, 4.0]]
TWO = [[1.0, 1.0], [5.0, 1.0]]


def line(*places):
    """Points that have a single coordinate."""
    return [[float(place)] for place in places]


def around(rng, count, size, k):
    """Random data, with each of k random centres nearest to a point of its own."""
    centres = rng.normal(size=(k, size))
    data = np.vstack([centres + rng.normal(0, 1e-3, (k, size)), rng.normal(size=(count - k, size))])
    return rng.permutation(data), centres


def grouped(rng, count, size, k):
    """Random data, assignments that use all k clusters, and centres that owe nothing to either."""
    assignments = rng.permutation(np.arange(count) % k)
    return rng.normal(size=(count, size)), assignments, rng.normal(size=(k, size))


def slow_start(rng, count, size, k):
    """Random points along a rod, with all the centres at one end: they take a while to spread."""
    data = rng.normal(0, 0.1, (count, size))
    data[:, 0] += np.arange(count)
    return rng.permutation(data), data[:k]


quiz(
    "by_hand",
    Number("first_clusters", [0, 1, 1, 1], "Only the point 1 is nearer to 0 than to 4."),
    Number("moved_centres", [1, 7], "The mean of 1 alone is 1, and that of 3, 8 and 10 is 7."),
    Number(
        "second_clusters", [0, 0, 1, 1], "The point 3 is now 2 from one centre, 4 from the other."
    ),
)


@exercise(reference=clustering.assign, integers=True)
def assign(rng):
    yield Case("four points and two centres", FOUR, TWO, public=True)
    yield Case("a tie between centres 1 and 2", line(4, 9, 0), line(8, 5, 3), public=True)
    yield Case("a diagonal that is the shorter way", [[0, 0]], [[3, 0], [2, 2]], public=True)
    space = [[0.0, 0.0, 5.0], [1.0, 0.0, 0.0], [0.0, 1.0, 4.0]]
    yield Case("three coordinates", space, [[0.0, 0.0, 0.0], [1.0, 1.0, 5.0]], public=True)
    yield Case("a single centre", FOUR, [[9.0, 9.0]])
    yield Case("a single point", [[1.0, 2.0]], [[5.0, 5.0], [-3.0, 0.0], [1.0, 3.0], [0.0, 0.0]])
    yield Case("ties in the plane", [[1, 0], [2, 1], [1, 1], [2, 2]], [[0, 0], [2, 0], [2, 2]])
    yield Case("two centres at the same place", FOUR, [[5.0, 2.0], [0.0, 1.0], [0.0, 1.0]])
    yield Case("nearly a tie", line(1 - 2**-10, 1 + 2**-10, 3), line(0, 2))
    yield Case("a centre that is nobody's nearest", FOUR, [[5.0, 2.0], [-9.0, 9.0], [0.0, 1.0]])
    yield Case("points far from every centre", line(5000, -5000, 4000), line(0, 1000, -1000))
    yield Case("distances below 1", line(0.125, 0.5, 0.375), line(0, 0.25 + 2**-4, 0.5))
    diagonals = [[0.0, 0.0], [10.0, 0.0]], [[5.0, 0.0], [3.0, 3.0], [6.0, 4.0]]
    yield Case("straight and diagonal distances", *diagonals)
    for count, size, k in ((8, 2, 3), (4, 4, 4), (12, 5, 3), (10, 9, 6)):
        yield Case(f"{count} random points with {size} coordinates", *around(rng, count, size, k))


@assign.mistake("You pick the farthest centre.", credit=0.5)
def farthest(data, centres):
    return np.argmax(clustering.squared_distances(data, centres), axis=1)


@assign.mistake(
    "You give one answer for each centre, not for each point. Check your `axis`.", credit=0.5
)
def nearest_point_of_each_centre(data, centres):
    return clustering.assign(centres, data)


@assign.mistake(
    "These are squared distances. Which centre is each of them the distance to?", credit=0.5
)
def smallest_distance(data, centres):
    return np.min(clustering.squared_distances(data, centres), axis=1)


@assign.mistake(
    "On a tie, your last centre wins. Should an equal distance replace the best so far?",
    credit=0.75,
)
def last_on_a_tie(data, centres):
    return len(centres) - 1 - clustering.assign(data, centres[::-1])


@assign.mistake(
    "You add absolute differences, as if walking along streets. See the formula again.", credit=0.5
)
def along_streets(data, centres):
    return np.argmin(np.abs(data[:, None] - centres).sum(axis=2), axis=1)


@assign.mistake(
    "Differences of opposite signs cancel out. Do you square before or after adding?", credit=0.25
)
def squares_the_sum(data, centres):
    return np.argmin((data[:, None] - centres).sum(axis=2) ** 2, axis=1)


@assign.mistake("You use the first two coordinates only. An image will have 784.", credit=0.5)
def plane_only(data, centres):
    return clustering.assign(data[:, :2], centres[:, :2])


@assign.mistake(
    "These are the coordinates of the nearest centres. What does the contract ask for each point?",
    credit=0.5,
)
def the_centres_themselves(data, centres):
    return centres[clustering.assign(data, centres)]


@exercise(reference=clustering.move_centres)
def move_centres(rng):
    yield Case("two clusters of two points", FOUR, [0, 0, 1, 1], TWO, public=True)
    yield Case("clusters of three points and of one", FOUR, [1, 0, 1, 1], TWO, public=True)
    yield Case("an empty cluster", line(1, 3, 8), [0, 0, 2], line(0, 5, 9), public=True)
    whole = [[0, 1, 2], [1, 2, 2]]
    yield Case("arrays of integers", whole, [0, 0], [[3, 3, 3]], public=True)
    yield Case("a single cluster", FOUR, [0, 0, 0, 0], [[9.0, 9.0]])
    yield Case("one point in each cluster", TWO, [1, 0], [[0.0, 3.0], [2.0, 2.0]])
    yield Case("the first cluster is empty", FOUR, [1, 2, 2, 1], [[7.0, -7.0], *TWO])
    yield Case("the last two clusters are empty", line(2, 5), [0, 0], line(1, 8, -3))
    yield Case("integers, with a mean that is not whole", [[1], [2], [7]], [1, 1, 0], [[6], [0]])
    yield Case("a cluster whose mean is 0", line(-2, 2, 0, 7), [0, 0, 1, 2], line(1, 3, 5))
    yield Case("a point that appears twice", line(1, 1, 7, 9), [0, 0, 0, 1], line(2, 8))
    for count, size, k in ((7, 2, 3), (4, 4, 3), (11, 5, 2), (13, 3, 6)):
        yield Case(f"{count} random points in {k} clusters", *grouped(rng, count, size, k))
    yield Case("an empty cluster whose centre is not whole", line(1, 4), [1, 1], line(7.5, 0.25))


def by_cluster(summary, data, assignments, centres):
    """Centres made by `summary(members, centre)`, with the empty clusters handled as asked."""
    return [
        summary(data[assignments == j], centre) if j in assignments else centre
        for j, centre in enumerate(centres)
    ]


@move_centres.mistake(
    "An empty cluster has no mean, so you get `nan`. What should its centre do?", credit=0.75
)
def mean_of_nothing(data, assignments, centres):
    return clustering.move_centres(data, assignments, np.full(centres.shape, np.nan))


@move_centres.mistake(
    "The centre of an empty cluster jumps to the origin. Where should it be?", credit=0.75
)
def empty_goes_to_zero(data, assignments, centres):
    return clustering.move_centres(data, assignments, np.zeros(centres.shape))


@move_centres.mistake(
    "The centre of an empty cluster is missing. All k centres must come back.", credit=0.75
)
def empty_is_dropped(data, assignments, centres):
    return clustering.move_centres(data, assignments, centres)[np.unique(assignments)]


@move_centres.mistake(
    "Each centre has one value repeated. Which `axis` should the mean go along?", credit=0.5
)
def mean_of_all_coordinates(data, assignments, centres):
    return by_cluster(lambda x, c: np.full(len(c), x.mean()), data, assignments, centres)


@move_centres.mistake("These are the sums of each cluster's points. One step remains.", credit=0.5)
def sums(data, assignments, centres):
    return by_cluster(lambda x, c: x.sum(axis=0), data, assignments, centres)


@move_centres.mistake(
    "You divide by the number of all the points. How many are in this cluster?", credit=0.5
)
def divides_by_all(data, assignments, centres):
    return by_cluster(lambda x, c: x.sum(axis=0) / len(data), data, assignments, centres)


@move_centres.mistake(
    "The decimals are lost: a copy of an array of integers cannot store them.", credit=0.75
)
def truncates(data, assignments, centres):
    return clustering.move_centres(data, assignments, centres).astype(centres.dtype)


@move_centres.mistake(
    "You work out the nearest centres again. Use the assignments as given.", credit=0.5
)
def assigns_again(data, assignments, centres):
    return clustering.move_centres(data, clustering.assign(data, centres), centres)


@move_centres.mistake(
    "The old centre is averaged in with the points. Is a centre a member of its cluster?",
    credit=0.5,
)
def old_centre_counts(data, assignments, centres):
    return by_cluster(lambda x, c: (x.sum(axis=0) + c) / (len(x) + 1), data, assignments, centres)


@exercise(reference=clustering.inertia, needs=["assign"])
def inertia(rng):
    yield Case("two clusters of two points", FOUR, [0, 0, 1, 1], TWO, public=True)
    yield Case("a point not with its nearest centre", line(1, 6), [0, 0], line(2, 7), public=True)
    yield Case("three coordinates", [[1, 2, 3]], [1], [[9, 9, 9], [0, 0, 5]], public=True)
    yield Case("every point on its centre", TWO, [1, 0], TWO[::-1])
    yield Case("a single cluster", FOUR, [0, 0, 0, 0], [[2.5, 1.5]])
    yield Case("an empty cluster", FOUR, [0, 0, 2, 2], [[0.0, 1.0], [50.0, 50.0], [5.0, 3.0]])
    yield Case("every point with the farther centre", FOUR, [1, 1, 0, 0], TWO)
    yield Case("distances below 1", line(0.25, 0.5, 2.125), [0, 0, 1], line(0, 2))
    yield Case("arrays of integers", [[-3, 4], [1, 1], [2, -2]], [0, 1, 1], [[0, 0], [2, 1]])
    for count, size, k in ((7, 2, 3), (3, 3, 3), (11, 6, 2), (12, 4, 5)):
        yield Case(f"{count} random points in {k} clusters", *grouped(rng, count, size, k))


@inertia.mistake("You add distances. The inertia adds their squares.", credit=0.5)
def not_squared(data, assignments, centres):
    return np.linalg.norm(data - centres[assignments], axis=1).sum()


@inertia.mistake("This is the mean over the points. The inertia is a total.", credit=0.5)
def mean_over_points(data, assignments, centres):
    return clustering.inertia(data, assignments, centres) / len(data)


@inertia.mistake(
    "This is a mean over all the coordinates, like the MSE. The inertia is a total.", credit=0.5
)
def mean_over_entries(data, assignments, centres):
    return clustering.inertia(data, assignments, centres) / data.size


@inertia.mistake(
    "You measure to the nearest centre. Which centre is each point assigned to?", credit=0.5
)
def to_the_nearest(data, assignments, centres):
    return clustering.inertia(data, clustering.assign(data, centres), centres)


@inertia.mistake("You measure each point against every centre. Only its own counts.", credit=0.25)
def to_every_centre(data, assignments, centres):
    return clustering.squared_distances(data, centres).sum()


@inertia.mistake(
    "You square each point's sum of differences. Square each difference before adding.", credit=0.25
)
def sums_before_squaring(data, assignments, centres):
    return np.sum(np.sum(data - centres[assignments], axis=1) ** 2)


@inertia.mistake(
    "This is the square root of the inertia. `np.linalg.norm` takes a root.", credit=0.5
)
def root_of_the_total(data, assignments, centres):
    return np.sqrt(clustering.inertia(data, assignments, centres))


@inertia.mistake(
    "You measure to the mean of each cluster. Must the centres that you are given be those means?",
    credit=0.5,
)
def to_the_means(data, assignments, centres):
    means = clustering.move_centres(data, assignments, centres)
    return clustering.inertia(data, assignments, means)


@inertia.mistake(
    "You average within each cluster before adding up. Does the inertia divide by anything?",
    credit=0.5,
)
def mean_in_each_cluster(data, assignments, centres):
    squares = np.sum((data - centres[assignments]) ** 2, axis=1)
    return sum(squares[assignments == j].mean() for j in np.unique(assignments))


@exercise(reference=clustering.kmeans, needs=["assign", "move_centres", "inertia"])
def kmeans(rng):
    six, left = line(0, 2, 4, 6, 12, 21), line(0, 2)
    yield Case("a run that settles", six, left, 20, public=True)
    yield Case("the same start, with one move at most", six, left, 1, public=True)
    yield Case("the same start, with two moves at most", six, left, 2, public=True)
    yield Case("a centre that no point joins", FOUR, [*TWO, [20.0, 20.0]], 10, public=True)
    yield Case("a single cluster", FOUR, [[9.0, 9.0]], 5)
    yield Case("a tie at the start", line(0, 2, 4, 5), line(1, 3), 10)
    yield Case("two centres that start at the same place", line(0, 1, 8, 11), line(1, 1), 10)
    corners = [[0.0, 0.0], [0.0, 2.0], [9.0, 0.0], [9.0, 2.0]]
    yield Case("a poor start that stays poor", corners, [[4.0, 0.0], [4.0, 3.0]], 10)
    yield Case("very small moves", np.array(six) / 128, np.array(left) / 128, 30)
    for count, size, k, moves in ((16, 2, 3, 1), (18, 3, 4, 2), (20, 2, 4, 3)):
        label = f"a slow run, with max_iterations = {moves}"
        yield Case(label, *slow_start(rng, count, size, k), moves)
    for count, size, k in ((12, 2, 2), (15, 5, 3), (20, 3, 4)):
        yield Case(f"{count} random points in {k} clusters", *slow_start(rng, count, size, k), 50)
    yield Case("points below zero", line(-21, -12, -6, -4, -2, 1), line(-0.5, -2.5), 20)
    yield Case("an empty cluster whose centre is not whole", line(0, 1, 3), line(1, -9.5), 10)
    yield Case("a single point", line(3), line(0.5), 5)


@kmeans.mistake(
    "You always stop after one move. Check how far `return` is indented, and that your test "
    "compares the new assignments with the old ones, not with themselves.",
    credit=0.25,
)
def one_move_only(data, centres, max_iterations):
    return clustering.kmeans(data, centres, 1)


@kmeans.mistake("You go on until nothing changes, whatever `max_iterations` is.", credit=0.5)
def no_limit(data, centres, max_iterations):
    return clustering.kmeans(data, centres, 1000)


@kmeans.mistake("You can make one move more than `max_iterations`.", credit=0.5)
def one_move_too_many(data, centres, max_iterations):
    return clustering.kmeans(data, centres, max_iterations + 1)


@kmeans.mistake("You stop one move short of `max_iterations`.", credit=0.5)
def one_move_too_few(data, centres, max_iterations):
    return clustering.kmeans(data, centres, max_iterations - 1)


@kmeans.mistake(
    "When the limit stops the run, your assignments date from before the last move. "
    "Which of the two steps should come last?",
    credit=0.75,
)
def stale_assignments(data, centres, max_iterations):
    before, assignments = clustering.kmeans(data, centres, max_iterations - 1)
    return clustering.move_centres(data, assignments, before), assignments


@kmeans.mistake(
    "The centres never move. Do you keep what `move_centres` returns? "
    "And does your `assign` return an array? On a list, `== j` is just `False`."
)
def centres_never_move(data, centres, max_iterations):
    return centres, clustering.assign(data, centres)


@kmeans.mistake("Both results are right, but they come in the other order.", credit=0.5)
def swapped(data, centres, max_iterations):
    return clustering.kmeans(data, centres, max_iterations)[::-1]


@kmeans.mistake(
    "The centres are right, but the assignments are those of the start. Which centres should they "
    "go with?",
    credit=0.5,
)
def first_assignments(data, centres, max_iterations):
    return clustering.kmeans(data, centres, max_iterations)[0], clustering.assign(data, centres)


quiz(
    "plane_starts",
    Number("runs_that_succeed", 2, "Starts 1 and 2. In the others, some clouds share a centre."),
    TrueFalse(
        "more_moves_would_help",
        False,
        "Every run has settled: the same assignments give the same centres, for ever.",
    ),
)


@exercise(reference=clustering.inertia_by_k, needs=["assign", "move_centres", "inertia", "kmeans"])
def inertia_by_k(rng):
    pairs, poor, good = line(0, 2, 10, 13, 30, 35), [4, 5, 0, 1, 2, 3], [0, 2, 4, 1, 3, 5]
    yield Case("three pairs of points, and one start", pairs, [1, 2, 3], [good], public=True)
    yield Case("a good start between two poor ones", pairs, [3], [poor, good, poor], public=True)
    yield Case("values of k that go down", pairs, [4, 3, 1], [poor], public=True)
    yield Case("the last start is the best", pairs, [1, 3], [poor, good], public=True)
    slow, upwards = line(0, 1, 3, 7, 12, 20, 31), list(range(7))
    yield Case("a run that needs several moves", slow, [2, 3], [upwards], public=True)
    yield Case("as many clusters as points", FOUR, [1, 4], [[2, 0, 3, 1]])
    yield Case("the first start is the best", pairs, [3, 2], [good, poor], public=True)
    yield Case("the last of three starts is the best", pairs, [3, 4], [poor, poor, good])
    yield Case("the same k twice", pairs, [3, 5, 3], [poor])
    yield Case("inertias below 1", np.array(pairs) / 64, [2, 3], [poor, good])
    yield Case("points between 0 and 1", np.array(slow) / 64, [2, 5], [upwards[::-1]])
    yield Case("very large inertias", np.array(pairs) * 4096, [1, 3], [good, poor])
    for count, size, ks in ((9, 2, [2, 4]), (8, 3, [3, 1, 2])):
        orders = [rng.permutation(count) for _ in range(2)]
        yield Case(
            f"{count} random points with {size} coordinates",
            rng.normal(size=(count, size)),
            ks,
            orders,
        )


def inertias(data, ks, orders, moves=100):
    """One row for each k, and one column for each start."""
    runs = [[clustering.kmeans(data, data[order[:k]], moves) for order in orders] for k in ks]
    return np.array([[clustering.inertia(data, a, c) for c, a in row] for row in runs])


@inertia_by_k.mistake("Only the first start counts, and it may be an unlucky one.", credit=0.5)
def first_start_only(data, ks, orders):
    return inertias(data, ks, orders)[:, 0]


@inertia_by_k.mistake(
    "Only the last start counts. What becomes of the inertias of the others?", credit=0.5
)
def last_start_only(data, ks, orders):
    return inertias(data, ks, orders)[:, -1]


@inertia_by_k.mistake(
    "You average over the starts, so one poor run spoils the result. Which run would you keep?",
    credit=0.5,
)
def mean_of_the_starts(data, ks, orders):
    return inertias(data, ks, orders).mean(axis=1)


@inertia_by_k.mistake("You keep the worst start. Is a high inertia good?", credit=0.5)
def worst_start(data, ks, orders):
    return inertias(data, ks, orders).max(axis=1)


@inertia_by_k.mistake(
    "The lowest inertia of one k carries over to the next. Where do you begin the search afresh?",
    credit=0.5,
)
def best_carries_over(data, ks, orders):
    return np.minimum.accumulate(clustering.inertia_by_k(data, ks, orders))


@inertia_by_k.mistake(
    "You measure the starting centres. Which centres does `kmeans` give you back?", credit=0.25
)
def before_any_move(data, ks, orders):
    return inertias(data, ks, orders, moves=0).min(axis=1)


@inertia_by_k.mistake(
    "Every run starts from the first rows of `data`. Where do the `orders` come in?", credit=0.25
)
def same_start_each_time(data, ks, orders):
    return clustering.inertia_by_k(data, ks, [np.arange(len(data))])


@inertia_by_k.mistake(
    "You return the inertia of every run. The curve needs one number for each k.", credit=0.5
)
def every_run(data, ks, orders):
    return inertias(data, ks, orders).ravel()


@inertia_by_k.right
def on_shuffled_data(data, ks, orders):
    return inertias(data[::-1], ks, len(data) - 1 - orders, moves=20).min(axis=1)


quiz(
    "elbow_reason",
    Choice(
        "why_it_bends",
        "c",
        "Before the elbow, one more centre parts two distant groups. After it, each group has its "
        "own, and splitting one saves little. The runs do settle, the extra centres do win points, "
        "and the inertia goes on falling: it is 0 at k = 240.",
        options="abcd",
    ),
)

quiz(
    "mystery_groups",
    Number(
        "number_of_groups", 6, "The inertia falls steeply up to k = 6, and hardly at all after."
    ),
)


@exercise(reference=clustering.purity)
def purity(rng):
    yield Case("clusters of four and of two", [0, 0, 0, 0, 1, 1], [7, 7, 7, 2, 2, 5], public=True)
    yield Case("pure clusters, named otherwise", [0, 0, 1, 1], [1, 1, 0, 0], public=True)
    yield Case("one label split in two clusters", [0, 1, 1, 2], [3, 3, 3, 8], public=True)
    yield Case("cluster 1 is empty", [0, 2, 2, 2, 0], [4, 9, 9, 4, 4], public=True)
    yield Case("cluster numbers above 9", [0, 10, 10, 12, 12], [5, 3, 3, 6, 1], public=True)
    yield Case("a single cluster", [0] * 7, [2, 5, 5, 1, 5, 2, 0])
    yield Case("each example alone in its cluster", [2, 0, 3, 1], [6, 6, 1, 6])
    yield Case("two labels that are equally common", [0, 0, 0, 0, 1], [3, 8, 8, 3, 8])
    yield Case("no label twice in a cluster", [0, 1, 0, 1, 0, 1], [1, 2, 3, 4, 5, 6])
    yield Case("several empty clusters", [5, 2, 5, 5, 2, 2, 5, 5], [0, 1, 0, 9, 1, 0, 0, 1])
    yield Case("the same commonest label twice", [0, 0, 0, 1, 1, 1, 1], [4, 4, 1, 4, 4, 4, 2])
    yield Case("more than ten clusters", [*range(12), 11, 11], [*range(10), 0, 1, 2, 2])
    for count, k, classes in ((11, 2, 3), (17, 5, 3), (23, 3, 10)):
        assignments, labels = rng.integers(k, size=count), rng.integers(classes, size=count)
        yield Case(f"{count} random examples", assignments, labels)


def tallies(assignments, labels):
    """For each cluster that is not empty, how often each label occurs."""
    return [np.bincount(labels[assignments == j]) for j in np.unique(assignments)]


@purity.mistake("You compare cluster numbers with labels, but cluster 0 need not hold the zeros.")
def accuracy(assignments, labels):
    return np.mean(assignments == labels)


@purity.mistake(
    "You average the clusters' own purities. A large cluster should count for more.", credit=0.5
)
def clusters_count_alike(assignments, labels):
    return np.mean([tally.max() / tally.sum() for tally in tallies(assignments, labels)])


@purity.mistake(
    "You look for each label's commonest cluster. It is the other way round.", credit=0.5
)
def roles_swapped(assignments, labels):
    return clustering.purity(labels, assignments)


@purity.mistake("This is a number of examples. A share lies between 0 and 1.", credit=0.5)
def a_count(assignments, labels):
    return clustering.purity(assignments, labels) * len(labels)


@purity.mistake("This is a percentage. A share lies between 0 and 1.", credit=0.5)
def a_percentage(assignments, labels):
    return 100 * clustering.purity(assignments, labels)


@purity.mistake(
    "You add up the commonest labels themselves. How many examples carry each?", credit=0.5
)
def adds_the_labels(assignments, labels):
    return sum(tally.argmax() for tally in tallies(assignments, labels)) / len(labels)


def share_in(clusters, assignments, labels):
    counts = [np.bincount(labels[assignments == j], minlength=1).max() for j in clusters]
    return sum(counts) / len(labels)


@purity.mistake(
    "Clusters from 10 up are left out. There are ten labels, but there can be more clusters.",
    credit=0.75,
)
def only_ten_clusters(assignments, labels):
    return share_in(range(10), assignments, labels)


@purity.mistake("The last cluster is left out. Where does `range(n)` stop?", credit=0.5)
def misses_the_last_cluster(assignments, labels):
    return share_in(range(assignments.max()), assignments, labels)


@purity.mistake(
    "An empty cluster has no commonest label. Which clusters should your loop visit?", credit=0.75
)
def fails_on_an_empty_cluster(assignments, labels):
    clusters = range(assignments.max() + 1)
    return sum(np.bincount(labels[assignments == j]).max() for j in clusters) / len(labels)


@purity.mistake(
    "When a cluster number is skipped, your loop stops before the last clusters. Does the number "
    "of clusters that occur tell you their numbers?",
    credit=0.75,
)
def numbers_without_gaps(assignments, labels):
    return share_in(range(len(np.unique(assignments))), assignments, labels)


@purity.mistake(
    "This is the share of the commonest label in the whole set. Where do the clusters come in?"
)
def commonest_label_overall(assignments, labels):
    return np.bincount(labels).max() / len(labels)


quiz(
    "digit_clusters",
    Number("leads_two_clusters", 1, "Clusters 3 and 8 hold the ones, sorted by their slant."),
    Number("leads_no_cluster", 9, "Most nines are with the fours (cluster 2) or the sevens (4)."),
)

quiz(
    "digit_starts",
    Number("start_to_keep", 1, "Without labels there is no purity: keep the lowest inertia."),
    Number("purest_start", 4, "It is the highest point, though not the farthest to the left."),
)
