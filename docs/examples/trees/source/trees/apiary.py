"""Helpers for the decision-tree lab. There is nothing to change in this file."""

import matplotlib.pyplot as plt

FEATURES = ["honey", "mites", "frames", "altitude"]


def accuracy(model, table):
    """Return the share of the table's hives whose outcome the model predicts."""
    return float((model.predict(table[FEATURES]) == table["outcome"]).mean())


def show_hives(table, stump=None):
    """Plot honey against mites, with the cut of a stump fitted on these two columns."""
    _, ax = plt.subplots(figsize=(6, 4))
    for outcome, marker in (("alive", "o"), ("lost", "x")):
        rows = table[table["outcome"] == outcome]
        ax.scatter(rows["honey"], rows["mites"], marker=marker, s=18, label=outcome)
    if stump is not None:
        line = ax.axvline if stump.feature == 0 else ax.axhline
        line(stump.threshold, color="black")
    ax.set(xlabel="honey (kg)", ylabel="mites per 100 bees")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    plt.show()
