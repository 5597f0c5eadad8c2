"""Damages real samples, keeping enough of their shape to get past a parser's first check.

The suite runs a fixed sample of inputs. FUZZ_TIMES=20 runs twenty times as many, all new.
"""

import copy
import json
import math
import os
import re

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

TIMES = int(os.environ.get("FUZZ_TIMES", 0))

SCRAPS = [
    *("", " ", "\n", "\r", "\t", "\0", "\x1c", "\x85", "\u2028", "\ufeff", "\u200b", "\u202e"),
    *("\ud83d", "\udc00", "👩‍👩‍👧", "嘘", "İ", "ß", "ǆ", "ﬃ", "\u0301", "²", "٣", "½", "\uffff"),
    *('"', "'", "\\", "%", "%(name)s", "{", "}", "{0}", "[", "]", "<", "*", "@", ",", ";", "|"),
    *("=", "#", ".", "-", "_", "/", "../", "```", "\\u0000", "\\ud83d", "<think>", "</think>"),
    *("0", "-1", "1.5", "1e999", "nan", "9" * 30, "9" * 5000, "x" * 300, "é" * 3000),
    *("true", "null", "0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00"),
]
# Names that mean something to Python or to a library.
NAMES = ["keys", "items", "self", "kind", "type", "id", "error", "model_config", "__class__", ""]
NUMBERS = [0, 1, -1, 2, 100, 2**15, 2**31, 2**63, -(2**63) - 1, 10**400, 0.5, 1e308, 5e-324]
ODD = [None, True, False, math.nan, math.inf, [], {}, [[]], [None], [{}], {"": None}, ["A", "A"]]

scraps = st.sampled_from(SCRAPS)
texts = st.lists(scraps | st.text(max_size=8), max_size=6).map("".join)
values = st.one_of(scraps, st.sampled_from(NUMBERS), st.sampled_from(ODD).map(copy.deepcopy))


def fuzzing(inputs):
    return settings(
        max_examples=inputs * (TIMES or 1),
        derandomize=not TIMES,
        database=None,
        deadline=None,
        phases=[Phase.explicit, Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


@st.composite
def mutated(draw, sample):
    """The JSON-like value with up to three of its parts replaced, moved, added or dropped."""
    chance, root = draw(st.randoms(use_true_random=True)), [copy.deepcopy(sample)]
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        places = list(_places(root))
        parent, key = chance.choice(places)
        value, move = parent[key], chance.random()
        if move < 0.1 and parent is not root:
            del parent[key]
        elif move < 0.25:
            other, name = chance.choice(places)
            parent[key] = copy.deepcopy(other[name])
        elif move < 0.7 and isinstance(value, str):
            at = chance.choice([0, len(value), chance.randint(0, len(value))])
            parent[key] = value[:at] + draw(scraps) + value[at:]
        elif move < 0.7 and isinstance(value, dict):
            value[draw(st.sampled_from(NAMES) | scraps)] = draw(values)
        elif move < 0.7 and isinstance(value, list) and value:
            value += copy.deepcopy(value[-1:]) * chance.choice([1, 40])
        else:
            parent[key] = draw(values)
    return root[0]


@st.composite
def retyped(draw, text):
    """The text with up to three of its words or signs replaced, repeated or dropped."""
    chance, tokens = draw(st.randoms(use_true_random=True)), re.findall(r"\w+|\W", text)
    for _ in range(chance.randint(1, 3)):
        at, scrap = chance.randrange(len(tokens)), draw(scraps)
        choices = ["", scrap, scrap + tokens[at], tokens[at] * 2, chance.choice(tokens)]
        tokens[at] = chance.choice(choices)
    return "".join(tokens)


@st.composite
def damaged(draw, raw):
    """The bytes with some overwritten, dropped or cut off. Headers are at either end."""
    chance, raw = draw(st.randoms(use_true_random=True)), bytearray(raw)
    for _ in range(chance.randint(1, 3)):
        near = chance.randint(0, min(120, len(raw)))
        at = chance.choice([near, len(raw) - near, chance.randint(0, len(raw))])
        new = chance.choice([b"\0", b"\x08", b"\x0c", b"\x0e", b"\xff" * 4, chance.randbytes(1)])
        raw[at : at + chance.choice([*[len(new)] * 8, 0, 9, len(raw)])] = new
    return bytes(raw)


def saved(text):
    return text.encode(errors="surrogatepass")


def as_toml(table):
    return "".join(f"{_toml(name)} = {_toml(value)}\n" for name, value in table.items())


def assert_storable(value):
    """By PostgreSQL, which is the stricter, as text or as JSON."""
    spelled = json.dumps(value, allow_nan=False, ensure_ascii=False)
    assert not re.search(r"(?<!\\)(\\\\)*\\u0000|[\ud800-\udfff]", spelled)


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _toml(value):
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_toml(k)} = {_toml(v)}' for k, v in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, float):
        return repr(value)
    # TOML has no null, and has dates, which JSON has not.
    return "1979-05-27" if value is None else json.dumps(value, ensure_ascii=False)
