"""Put texts in an order in which each is like the one before."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

_MOST_TERMS, _LONGEST = 2000, 5000


def alike_in_a_row(texts: list[str]) -> list[int]:
    """From the most typical, always to the nearest that is left, by the cosine of rare words."""
    if len(texts) < 3:
        return list(range(len(texts)))
    vectors = _vectors([_terms(text) for text in texts])
    likeness = vectors @ vectors.T
    order = [int(likeness.sum(axis=0).argmax())]
    while len(order) < len(texts):
        likeness[:, order[-1]] = -1
        order.append(int(likeness[order[-1]].argmax()))
    return order


def _terms(text: str) -> set[str]:
    words = re.findall(r"\w+|[^\w\s.,$]", text[:_LONGEST].casefold())
    return {*words, *map(" ".join, pairwise(words))}


def _vectors(texts: list[set[str]]) -> np.ndarray:
    counts = Counter(term for terms in texts for term in terms)
    shared = sorted((term for term in counts if counts[term] > 1), key=lambda t: (-counts[t], t))
    columns = {term: column for column, term in enumerate(shared[:_MOST_TERMS])}
    vectors = np.zeros((len(texts), len(columns)), np.float32)
    for row, terms in enumerate(texts):
        vectors[row, [columns[term] for term in terms if term in columns]] = 1
    vectors *= np.log1p(len(texts) / np.maximum(vectors.sum(axis=0), 1))
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
