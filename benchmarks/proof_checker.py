"""Checks a generated case from its text alone, with none of the generator's code.

It reads each sentence back by its wording in fixtures/plots/, gives it a meaning of its own, and
tries every world that the sentences leave open, to the minute.
"""

import re
import tomllib
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, reduce
from typing import Any

import numpy as np

from rogue_common.paths import CONTENT_DIR
from scenarios.case import Case

Blanks = dict[str, Any]
Sentence = tuple[str, Blanks]
# Unknowns, and a test of arrays of their values. An unknown's name begins with its range's.
Condition = tuple[tuple[str, ...], Callable[..., Any]]

RANGES = {
    "clock": np.arange(12 * 60),
    "minutes": np.arange(1, 121),
    "number": np.arange(200),
    "bags": np.arange(1, 30),
    "rank": np.arange(5),
    "flag": np.arange(2),
}
CLOCKS = {"start", "snapped", "limit", "earlier_at"}
NUMBERS = {"took", "linger", "taken", "bags", "each", "others", "stock", "left", "gap"}
NUMBERS |= {"pace", "other_pace", "load", "other_load"}
WORDS = {"side": "sides", "part": "parts", "other_part": "parts", "worn": "worn"}


class Unfair(Exception):
    pass


def confirm(case: Case, level: int, asides: Collection[str]) -> None:
    """Raises Unfair unless the truth fits, and the proof is the cover's one shortest refutation."""
    reader, proof = _reader(case.language), case.proof
    clues = {("clue", n): reader.clue(c) for n, c in enumerate(case.clues) if c not in asides}
    truth, cover = dict(clues), dict(clues)
    for n, fact in enumerate(case.facts):
        truth["fact", n] = reader.answer(fact.question, fact.truth)
        cover["fact", n] = reader.answer(fact.question, fact.cover or fact.truth)
    world = World([*truth.values(), *cover.values()])

    def possible(account: dict[Any, Sentence], keys: Collection[Any]) -> bool:
        return world.allows([account[key] for key in keys])

    if not possible(truth, truth):
        raise Unfair("the truth does not fit the clues")
    # Every refutation must use these, so if they are one, no other is as short.
    needed = {key for key in cover if possible(cover, cover.keys() - {key})}
    if possible(cover, needed):
        raise Unfair("the cover has no refutation, or more than one")
    if not proof or proof.level != level or not level == len(proof.steps) == len(needed) - 1:
        raise Unfair(f"its shortest proof has {len(needed) - 1} steps")
    if needed != {("fact", n) for n in proof.facts} | {("clue", n) for n in proof.clues}:
        raise Unfair("its proof cites other answers or clues than it needs")
    if len(case.leads) > case.question_budget or any(
        case.facts[n].question not in case.leads for n in proof.facts
    ):
        raise Unfair("the suggested questions may not reach the proof")


class Reader:
    """Finds a sentence's wording, and what filled its blanks."""

    def __init__(self, language: str) -> None:
        path = CONTENT_DIR / "fixtures" / "plots" / f"{language}.toml"
        self.file = file = tomllib.loads(path.read_text(encoding="utf-8"))
        self.apart = {
            joined: f"{preposition} {article}"
            for preposition, table in file.get("contractions", {}).items()
            for article, joined in table.items()
        }
        self.words = {name: [*map(self._plain, each)] for name, each in file["words"].items()}
        self.clues = {key: self._patterns(each) for key, each in file["clues"].items()}
        self.questions = {k: self._patterns(v["questions"]) for k, v in file["facts"].items()}
        self.answers = {k: self._patterns(v["answers"]) for k, v in file["facts"].items()}

    def clue(self, text: str) -> Sentence:
        return self._read(text, self.clues)

    def answer(self, question: str, text: str) -> Sentence:
        key, asked = self._read(question, self.questions)
        if key == "culprit":
            return key, {key: self._plain(text).removesuffix(f" {asked['deed']}.")}
        return key, asked | self._read(text, {key: self.answers[key]})[1]

    def _read(self, text: str, wordings: dict[str, list[re.Pattern[str]]]) -> Sentence:
        plain = self._plain(text)
        found = {k: m for k, each in wordings.items() for p in each if (m := p.fullmatch(plain))}
        if len(found) != 1:
            raise Unfair(f"“{text}” has {len(found)} readings")
        ((key, match),) = found.items()
        return key, {name: self._value(name, said) for name, said in match.groupdict().items()}

    def _value(self, name: str, said: str) -> Any:
        if name in CLOCKS:
            hour, minute = re.findall(r"\d+", said)
            return 60 * int(hour) + int(minute)
        if name in NUMBERS:
            return int(said) if said.isdigit() else self.file["numbers"].index(said)
        return self.words[WORDS[name]].index(said) if name in WORDS else said

    def _patterns(self, wordings: Sequence[str]) -> list[re.Pattern[str]]:
        escaped = (re.escape(self._plain(wording)) for wording in wordings)
        return [re.compile(re.sub(r"\\\{(\w+)\\\}", self._blank, each)) for each in escaped]

    def _blank(self, found: re.Match[str]) -> str:
        name, options = found[1], [r"\D+?"]
        if name in CLOCKS:
            options = [re.sub(r"\{.*?\}", r"\\d+", self.file["clock"])]
        elif name in NUMBERS:
            options = [r"\d+", *self.file["numbers"]]
        elif name in WORDS:
            options = self.words[WORDS[name]]
        elif name == "how_many":
            options = [*self.file["how_many"].values()]
        return f"(?P<{name}>{'|'.join(options)})"

    def _plain(self, text: str) -> str:
        return re.sub(r"\w+'?", lambda word: self.apart.get(word[0], word[0]), text.lower())


_reader = cache(Reader)


class World:
    """What the sentences mean. Anyone may be the culprit, and any room the hiding place."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        def named(*blanks: str) -> list[str]:
            return sorted({b[name] for _, b in sentences for name in blanks if name in b})

        self.suspects = [*named("culprit", "suspect", "other_suspect"), "someone else"]
        self.rooms = [*named("hid", "sealed", "place", "other_place"), "somewhere else"]
        self.keys = named("key", "other_key", "owned", "other_owned")
        self.dirt = named("dirt", "other_dirt", "clean", "covered")
        self.ranges = RANGES | {"room": np.arange(len(self.rooms))}
        in_bags = any(key == "bags" for key, _ in sentences)
        self.haul = ("bags", "number each") if in_bags else ("number taken",)

    def allows(self, sentences: Sequence[Sentence]) -> bool:
        accused = [blanks[key] for key, blanks in sentences if key == "culprit"]
        return any(
            self._solvable([c for key, b in sentences for c in self._meaning(key, b, culprit)])
            for culprit in accused or self.suspects
        )

    def _solvable(self, conditions: Sequence[Condition]) -> bool:
        values = {u: self.ranges[u.split()[0]] for unknowns, _ in conditions for u in unknowns}
        groups: list[tuple[set[str], list[Condition]]] = []
        for unknowns, test in conditions:
            if len(unknowns) == 1:
                values[unknowns[0]] = values[unknowns[0]][test(values[unknowns[0]])]
                continue
            linked = [group for group in groups if group[0] & {*unknowns}]
            names = {*unknowns}.union(*(names for names, _ in linked))
            tests = [(unknowns, test), *(each for _, tests in linked for each in tests)]
            groups = [*(group for group in groups if group not in linked), (names, tests)]
        for names, tests in groups:
            grid = dict(zip(names, np.ix_(*(values[name] for name in names)), strict=True))
            passed = (test(*(grid[u] for u in unknowns)) for unknowns, test in tests)
            if not reduce(np.logical_and, passed).any():
                return False
        return all(len(each) for each in values.values())

    def _meaning(self, key: str, b: Blanks, culprit: str) -> Iterator[Condition]:
        def equal(unknown: str, value: int) -> Condition:
            return (unknown,), lambda x: x == value

        def by_suspect(blank: str) -> list[Any]:
            """What a clue on two suspects says of the culprit, if it is one of them."""
            return [b[p + blank] for p in ("", "other_") if b[p + "suspect"] == culprit]

        def room_needs(place: str, flag: str) -> Condition:
            return ("room", f"flag {flag}"), lambda at, on: (at != self.rooms.index(place)) | on

        def before(first: str, second: str) -> Condition:
            return (f"rank {first}", f"rank {second}"), np.less

        def on_its_side(moment: Any, limit: Any) -> Any:
            return moment > limit if b["side"] else moment < limit

        def in_frame(part: Any, moment: Any, jolt: Any) -> Any:
            return part == np.where(moment < jolt, b["part"], b["other_part"])

        def haul(*factors: Any) -> Any:
            return reduce(np.multiply, factors)

        spans = ("clock start", "minutes took", "minutes linger")
        match key.split("_"):
            case ["start" | "snapped"]:
                yield equal(f"clock {key}", b[key])
            case ["took" | "linger"]:
                yield equal(f"minutes {key}", b[key])
            case ["taken" | "each" | "others" | "stock"]:
                yield equal(f"number {key}", b[key])
                if key == "stock":
                    takers = ("number others", *self.haul)
                    yield takers, lambda others, *n: others + haul(*n) <= b["stock"]
            case ["bags"]:
                yield equal(key, b[key])
            case ["began" | "done" | "left" as stage, against]:
                upto = spans[: 1 + ("began", "done", "left").index(stage)]
                if against == "clock":
                    yield upto, lambda *n: on_its_side(sum(n), b["limit"])
                else:
                    yield (f"clock {b['event']}", *upto), lambda at, *n: on_its_side(sum(n), at)
            case ["event", "at"]:
                yield equal(f"clock {b['event']}", b["limit"])
            case ["earlier", "at"]:
                yield equal(f"clock {b['earlier']}", b["earlier_at"])
            case ["gap"]:
                both = f"clock {b['earlier']}", f"clock {b['event']}"
                yield both, lambda first, second: second - first == b["gap"]
            case ["pace"]:
                yield from (equal("minutes took", each) for each in by_suspect("pace"))
            case ["load"]:
                yield from (equal("number each", each) for each in by_suspect("load"))
            case ["tally"]:
                yield self.haul, lambda *n: b["stock"] - haul(*n) == b["left"]
            case ["left" | "remain"]:
                if key == "left":
                    yield equal("number others", 0)
                every = ("number stock", "number others", *self.haul)
                yield every, lambda stock, others, *n: stock - others - haul(*n) == b["left"]
            case ["hid"]:
                yield equal("room", self.rooms.index(b["hid"]))
            case ["sealed"]:
                yield ("room",), lambda at: at != self.rooms.index(b["sealed"])
            case ["dirt" | "locks" | "hideouts"]:
                what = "dirt" if key == "dirt" else "key"
                yield from (room_needs(b[p + "place"], b[p + what]) for p in ("", "other_"))
                if key == "hideouts":
                    only = [self.rooms.index(b[p + "place"]) for p in ("", "other_")]
                    yield ("room",), lambda at: np.isin(at, only)
            case ["clean"]:
                yield equal(f"flag {b['clean']}", 0)
            case ["covered"]:
                yield from (equal(f"flag {each}", each == b["covered"]) for each in self.dirt)
            case ["keys"]:
                for owned in by_suspect("owned"):
                    yield from (equal(f"flag {each}", 0) for each in self.keys if each != owned)
            case ["saw"]:
                yield equal("flag part", b["worn"])
            case ["aim"]:
                yield equal("flag part", b["part"])
            case ["pose"]:
                yield from (equal("flag part", each) for each in by_suspect("part"))
            case ["tilt", "clock"]:
                yield ("flag part", "clock snapped"), lambda *n: in_frame(*n, b["limit"])
            case ["tilt", "event"]:
                yield ("flag part", "clock snapped", f"clock {b['event']}"), in_frame
            case ["first"]:
                (later,) = {b["place"], b["other_place"]} - {b["earlier"]}
                yield before(b["earlier"], later)
            case ["way"]:
                yield before(b["earlier"], b["later"])
            case ["habit"]:
                if culprit == b["suspect"]:
                    yield before(b["earlier"], b["later"])
                if culprit == b["other_suspect"]:
                    yield before(b["later"], b["earlier"])
            case ["culprit" | "remark" | "thing"]:
                pass
            case _:
                raise Unfair(f"the checker does not know what “{key}” means")
