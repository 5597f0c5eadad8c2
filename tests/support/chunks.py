"""The ways in which a provider might cut one text into chunks."""

from itertools import pairwise
from random import Random


def splittings(text):
    """Whole, letter by letter, in two at every place, and at seeded random places."""
    chance, inside = Random(text), range(1, len(text))
    cuts = [[], inside, *([at] for at in inside)]
    cuts += [sorted(chance.sample(inside, len(inside) // 3)) for _ in range(10)]
    return [[text[a:b] for a, b in pairwise([0, *each, len(text)])] for each in cuts]
