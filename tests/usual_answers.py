"""Answers to `losses`: in the ways that honest students write them, and a few odd ones."""

import random

_BODIES = {
    "mse(reference, estimate)": [
        "return ((reference - estimate) ** 2).mean()",
        "return np.sum((reference - estimate) ** 2) / reference.size",
        "return np.mean(np.square(estimate - reference))",
        "{a} = reference - estimate\nreturn np.mean({a} * {a})",
        "{a} = estimate - reference\n{b} = {a} ** 2\nreturn float({b}.sum() / {b}.size)",
    ],
    "dice(reference, estimate)": [
        "{a} = reference.sum() + estimate.sum()\nif {a} == 0:\n    return 1.0\n"
        "return 2 * (reference * estimate).sum() / {a}",
        "{a} = np.sum(reference * estimate)\n{b} = np.sum(reference) + np.sum(estimate)\n"
        "if {b} == 0:\n    return 1\nelse:\n    return 2 * {a} / {b}",
        "{a} = np.sum(reference + estimate)\n"
        "return 2 * np.sum(reference * estimate) / {a} if {a} > 0 else 1.0",
        "if np.sum(reference) == 0 and np.sum(estimate) == 0:\n    return 1.0\n"
        "return 2 * np.sum(reference * estimate) / (np.sum(reference) + np.sum(estimate))",
    ],
    "dice_loss(reference, estimate)": [
        "return 1.0 - dice(reference, estimate)",
        "{a} = dice(reference, estimate)\nreturn 1 - {a}",
    ],
    "softmax(logits)": [
        "return np.exp(logits) / np.exp(logits).sum()",
        "return np.exp(logits) / np.sum(np.exp(logits))",
        "{a} = np.exp(logits - np.max(logits))\nreturn {a} / {a}.sum()",
        "{a} = np.exp(logits)\n{b} = sum({a})\nreturn {a} / {b}",
    ],
}
_NAMES = "d e s diff total result value num den tmp res errors".split()
_COMMENTS = ["compute the result", "apply the formula from the lesson", "return the value", "TODO"]
_PROOF = [
    ["The exponential is always positive.", "We know that exp is strictly positive.", ""],
    ["So the numerator is positive.", "Each term of the sum is greater than 0.", ""],
    [
        "The denominator is the sum of all the exponentials.",
        r"$$0 \leq \frac{\exp(x_i)}{\sum_{j=1}^{n} \exp(x_j)} \leq 1$$",
        "The sum contains the numerator.",
    ],
    ["Therefore the output is between 0 and 1.", "So it lies in [0, 1].", "QED."],
]


def usual_answers(number):
    rng, answers = random.Random(number), {}
    for head, bodies in _BODIES.items():
        if rng.random() < 0.8:
            body = rng.choice(bodies).format_map(
                dict(zip("ab", rng.sample(_NAMES, 2), strict=True))
            )
            lines = [f"# {rng.choice(_COMMENTS)}"] * (rng.random() < 0.3) + body.split("\n")
            answers[head.partition("(")[0]] = "\n    ".join([f"def {head}:", *lines])
    return answers | {"proof_range": " ".join(map(rng.choice, _PROOF))}


ODD = """\
def mse(reference, estimate):
    heap = []
    for left, right in zip(reference.ravel(), estimate.ravel()):
        heap.append(pow(max(left, right) - min(left, right), 2))
    tally = 0
    seen = len(heap)
    while len(heap) > 0:
        tally += heap.pop()
    return tally / seen"""
DISGUISED = '''\
def mse(a, b):
  """Mine."""
  q=[]
  for u,v in zip(a.ravel(),b.ravel()):  # each
    q.append(pow(max(u,v)-min(u,v),
                 2))
  n=len(q)
  s=0
  while 0<len(q): s = q.pop() + s
  return s/n'''
REMARK = "my cousin swears by this trick, goodness knows why it works"
PROOF = [
    "Picture a cake that is cut into unequal slices, one for every guest.",
    "However greedy somebody gets, gluing the slices together rebuilds that very cake.",
]
