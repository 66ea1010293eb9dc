"""The cases, known mistakes and right answers of source/trees/."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pandas as pd
from apiary import FEATURES
from sklearn.tree import DecisionTreeClassifier

# isort: split
from course_lib.authoring import Accuracy, Case, Raises, Steps, exercise


@exercise()
def gini(rng):
    yield Case("three against one", [1, 1, 0, 1], public=True)
    yield Case("three classes, as words", ["lost", "alive", "weak", "alive"], public=True)
    yield Case("a numpy vector", np.array([0, 1, 1]), public=True)
    yield Case("no labels", [], expect=Raises(ValueError), public=True)
    yield Case("a single label", [4])
    yield Case("an empty vector", np.array([], dtype=int), expect=Raises(ValueError))
    yield Case("negative labels", [-1, 1, 1, -1, 1])
    yield Case("two classes, as words", ["alive", "lost", "alive"])
    for size in (7, 11, 19):
        yield Case("random labels", rng.permutation([0, 2, 5, *rng.choice([0, 2, 5], size)]))


def shares(labels):
    if len(labels) == 0:
        raise ValueError("no labels")
    return np.unique(labels, return_counts=True)[1] / len(labels)


@gini.mistake("What does the statement ask for when there is nothing to draw?", credit=0.75)
def accepts_no_labels(labels):
    return 1 - np.sum(shares(labels) ** 2) if len(labels) else 1.0


@gini.mistake("Is this the chance that two draws differ? Try a pure group.", credit=0.5)
def chance_of_agreeing(labels):
    return np.sum(shares(labels) ** 2)


@gini.mistake("This uses the largest class alone. Which classes does the formula use?", credit=0.25)
def largest_class_only(labels):
    return 1 - np.max(shares(labels))


@gini.mistake("Can a caller tell your result for no labels from a pure group's?", credit=0.75)
def zero_for_no_labels(labels):
    return 1 - np.sum(shares(labels) ** 2) if len(labels) else 0.0


@gini.right
def by_pairs(labels):
    if not len(labels):
        raise ValueError
    return sum(a != b for a in labels for b in labels) / len(labels) ** 2


FIT = "stump = Stump()", "stump.fit(X, y)"
QUESTION = Steps(*FIT, "[stump.feature, stump.threshold]")
PREDICT = Steps(*FIT, "stump.predict(new)")
REFIT = Steps("stump = Stump()", "stump.fit(X, old)", "stump.fit(X, y)", "stump.predict(new)")


def questions(X, y, weighted=True):
    """Return each (cost, feature, threshold), with exact costs."""
    found = []
    for feature, column in enumerate(np.transpose(X)):
        for low, high in pairwise(sorted(set(column))):
            cost = 0
            for side in (y[column <= low], y[column > low]):
                impurity = 1 - sum(Fraction(n, len(side)) ** 2 for n in Counter(side).values())
                cost += impurity * (len(side) if weighted else 1)
            found.append((cost, feature, (low + high) / 2))
    return found


def settle(stump, X, y, question, prefer=min):
    _, stump.feature, stump.threshold = question
    left = X[:, stump.feature] <= stump.threshold
    sides = Counter(y[left]), Counter(y[~left])
    stump.labels = [prefer(c for c in side if side[c] == max(side.values())) for side in sides]


def without_ties(rng, rows):
    """Draw a table with one best question, so that rounding decides nothing."""
    while True:
        X, y = rng.integers(0, 9, (rows, 3)).astype(float), rng.choice([0, 1, 3], rows)
        first, second = sorted(questions(X, y))[:2]
        if first[0] < second[0]:
            return {"X": X, "y": y}


def predictions(ax, result, X, y, new):
    """Draw the training rows and the predictions, along the first column."""
    ax.scatter(X[:, 0], y, s=140, facecolors="none", edgecolors="grey", label="training")
    ax.scatter(new[:, 0], result, marker="x", color="crimson", label="predicted")
    ax.set(xlabel="column 0", ylabel="label", yticks=np.unique(y))
    ax.margins(0.1, 0.2)
    ax.legend()


def column(*values):
    return [[float(value)] for value in values]


@exercise(picture=predictions)
def Stump(rng):
    for public, a, low, high in ((True, 0, 0, 1), (False, 3, 2, 5)):
        X = column(a + 1, a + 2, a + 4, a + 6)
        new = column(a, a + 2.5, a + 3, a + 3.5, a + 7)
        y = [high, high, low, low]
        yield Case("new rows, one on the threshold", PREDICT, X=X, y=y, new=new, public=public)
        yield Case("a second fit", REFIT, X=X, old=y[::-1], y=y, new=new, public=public)
        X, y = column(a, a, a + 1, a + 1, *[a + 3] * 4), [low, high] * 4
        yield Case("two thresholds tie", QUESTION, X=X, y=y, public=public)
        X, y = [[a + 1.0, 1.0], [a + 3.0, 2.0]], [low, high]
        yield Case("two columns tie", QUESTION, X=X, y=y, public=public)
        X, y = column(a, a, a + 2), [high, low, high]
        yield Case("two labels tie", PREDICT, X=X, y=y, new=column(a, a + 2), public=public)
        X = column(*range(a, a + 8))
        y = [low, low, low, low, high, low, low, high]
        yield Case("sides of unequal sizes", QUESTION, X=X, y=y, public=public)
        y = [low, low, low, high, high, low, low, high]
        yield Case("no pure question", QUESTION, X=X, y=y, public=public)
    X = [[5.0, 4.0], [1.0, 1.0], [2.0, 8.0], [5.0, 2.0]]
    yield Case("the second column is best", QUESTION, X=X, y=[1, 0, 1, 0], public=True)
    yield Case("a single class", PREDICT, X=column(1, 3), y=[0, 0], new=column(0, 4))
    X, y = column(6, 0, 1, 2, 3, 4, 5), [0, 0, 1, 0, 0, 1, 0]
    yield Case("rows out of order", QUESTION, X=X, y=y)
    for rows in (6, 9, 12):
        yield Case("a random table", QUESTION, **without_ties(rng, rows))
        new = rng.integers(0, 18, (6, 3)) / 2
        yield Case("random new rows", PREDICT, **without_ties(rng, rows), new=new)


@Stump.mistake("Should a side with one row count as much as a side with seven?", credit=0.5)
class unweighted:
    def fit(self, X, y):
        settle(self, X, y, min(questions(X, y, weighted=False)))


@Stump.mistake("Two questions cost the same. Which one do you end up keeping?", credit=0.75)
class keeps_the_last:
    def fit(self, X, y):
        settle(self, X, y, min(reversed(questions(X, y)), key=lambda question: question[0]))


@Stump.mistake("Follow a new row that lies exactly on the threshold.", credit=0.75)
class threshold_goes_right:
    def predict(self, X):
        return np.where(X[:, self.feature] < self.threshold, *self.labels)


@Stump.mistake("Where does a threshold lie, between two neighbouring values?", credit=0.5)
class no_midpoints:
    def fit(self, X, y):
        settle(self, X, y, min(questions(X, y)))
        values = X[:, self.feature]
        self.threshold = values[values <= self.threshold].max()


@Stump.right
class with_fractions:
    def fit(self, X, y):
        settle(self, X, y, min(questions(X, y)))
        return self

    def predict(self, X):
        return [self.labels[int(row[self.feature] > self.threshold)] for row in X]


def balanced(result, labels, k):
    """Distinct positions, k of each class, in any order."""
    if np.ndim(result) != 1:
        return "Return one flat list of positions."
    if any(isinstance(i, (bool, np.bool_)) or i not in range(len(labels)) for i in result):
        return "Each item must be a position, from 0 to len(labels) - 1."
    if len(set(result)) < len(result):
        return "A position comes twice."
    taken = Counter(labels[int(i)] for i in result)
    for label in labels:
        if taken[label] != k:
            return f"Class {label} has {taken[label]} of your positions, and k is {k}."
    return True


@exercise(expect=balanced)
def hold_out(rng):
    yield Case("a rare class", [0, 0, 0, 1, 0], 1, public=True)
    yield Case("three classes", [7, 2, 2, 4, 7, 2, 4, 7], 2, public=True)
    yield Case("a single class", [3, 3, 3], 2)
    yield Case("every row is needed", [1, 0, 0, 1, 1, 0], 3)
    yield Case("lone rows at both ends", [4, 2, 2, 2, 6], 1)
    for k in (1, 2, 3, 4):
        yield Case("random labels", rng.permutation([0] * 9 + [1] * k + [5] * (k + 1)), k)


@hold_out.mistake("The number of positions is right. Which classes do they hold?")
def first_rows(labels, k):
    return list(range(k * len(set(labels))))


@hold_out.right
def at_random(labels, k):
    rng = np.random.default_rng()
    groups = [np.flatnonzero(labels == label) for label in set(labels)]
    return np.concatenate([rng.choice(group, k, replace=False) for group in groups])


@exercise()
def clean(rng):
    yield Case("its columns", Steps("sorted(clean.columns)"), public=True)
    yield Case("its outcomes", Steps("sorted(set(clean['outcome']))"), public=True)
    yield Case("repeated hives", Steps("int(clean['hive'].duplicated().sum())"), public=True)
    yield Case("missing weights", Steps("int(clean['honey'].isna().sum())"), public=True)
    yield Case("the lowest count of mites", Steps("clean['mites'].min()"), public=True)
    yield Case("the hives that are kept", Steps("sorted(clean['hive'])"))
    yield Case("the count of each outcome", Steps("clean['outcome'].value_counts().to_dict()"))
    yield Case("the whole table", Steps("clean.reset_index(drop=True).sort_index(axis=1)"))


def tidy(table, lowest=0):
    table = table[table["honey"].notna() & (table["mites"] >= lowest)]
    return table.assign(outcome=[word.strip().lower() for word in table["outcome"]])


@clean.mistake("Are the two rows of a repeated hive always identical?", credit=0.5)
def drops_identical_rows_only(raw):
    return tidy(raw.drop_duplicates())


@clean.mistake("Can a hive have been counted, and have no mites?", credit=0.5)
def drops_healthy_hives(raw):
    return tidy(raw.drop_duplicates("hive"), lowest=1)


@clean.mistake("Which of a hive's two rows do you keep?", credit=0.5)
def keeps_last_rows(raw):
    return tidy(raw.drop_duplicates("hive", keep="last"))


@clean.mistake("What does a count of -1 mean? Is your filter's result kept?", credit=0.5)
def keeps_uncounted_hives(raw):
    return tidy(raw.drop_duplicates("hive"), lowest=-1)


@clean.mistake("Look closely at both ends of each word.", credit=0.5)
def keeps_spaces(raw):
    table = tidy(raw.drop_duplicates("hive"))
    return table.assign(outcome=raw["outcome"].str.lower())


@clean.mistake("Was every hive weighed?", credit=0.5)
def keeps_unweighed_hives(raw):
    table = tidy(raw.drop_duplicates("hive").fillna({"honey": 0}))
    return table.assign(honey=raw["honey"])


@clean.right
def with_a_mask(raw):
    return tidy(raw[~raw["hive"].duplicated()]).reset_index(drop=True)


@exercise()
def model(rng):
    for label, file, bar, public in (
        ("the validation hives", "data/validation.csv", 0.7, True),
        ("next winter's hives", "next_winter.csv", 0.75, False),
        ("next winter's hives", "next_winter.csv", 0.87, False),
    ):
        table = pd.read_csv(file)
        expect = Accuracy(table["outcome"], bar)
        yield Case(
            label, Steps("model.predict(X)"), X=table[FEATURES], expect=expect, public=public
        )


@model.mistake("Compare its accuracy on `clean` and on `validation`. When does it stop growing?")
def never_stops(clean):
    return DecisionTreeClassifier(random_state=0).fit(clean[FEATURES], clean["outcome"])


@model.right
def by_depth(clean):
    tree = DecisionTreeClassifier(max_depth=4, criterion="entropy", random_state=1)
    return tree.fit(clean[FEATURES], clean["outcome"])
