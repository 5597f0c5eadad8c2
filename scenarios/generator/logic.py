"""Statements about a small world, and a solver that says whether they can all be true."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

Domains = Mapping[str, Sequence[int]]


class Name(NamedTuple):
    """An entry of one of a theme's or a language's lists, such as the second of `places`."""

    among: str
    number: int


class Clock(NamedTuple):
    minutes: int


Value = Name | Clock | int


class Rule(NamedTuple):
    unknowns: tuple[str, ...]
    holds: Callable[..., bool]


@dataclass(frozen=True, eq=False)
class Statement:
    """An answer or a clue. `key` names its wordings, and `blanks` fills them and its proof step."""

    key: str
    blanks: Mapping[str, Value]
    fixes: Mapping[str, int] = field(default_factory=dict)
    rule: Rule | None = None
    is_answer: bool = False


def answer(key: str, value: int, /, **blanks: Value) -> Statement:
    """An answer that fixes the unknown of the same name."""
    return Statement(key, blanks, {key: value}, is_answer=True)


def consistent(statements: Sequence[Statement], domains: Domains) -> bool:
    """No two of the statements may fix the same unknown."""
    rules = [each.rule for each in statements if each.rule]
    known = {name: value for each in statements for name, value in each.fixes.items()}
    return _solvable(rules, known, domains)


def is_shortest_proof(statements: Sequence[Statement], domains: Domains) -> bool:
    """They contradict each other, and would not if any one of them were left out."""
    return not consistent(statements, domains) and all(
        consistent([each for each in statements if each is not left_out], domains)
        for left_out in statements
    )


def _solvable(rules: Sequence[Rule], known: dict[str, int], domains: Domains) -> bool:
    """Backtracking, which starts with the rule that is nearest to being decided."""
    undecided = []
    for rule in rules:
        if missing := [name for name in rule.unknowns if name not in known]:
            undecided.append((missing, rule))
        elif not rule.holds(*(known[name] for name in rule.unknowns)):
            return False
    if not undecided:
        return True
    name = min((missing for missing, _ in undecided), key=len)[0]
    rest = [rule for _, rule in undecided]
    return any(_solvable(rest, {**known, name: value}, domains) for value in domains[name])
