"""Tries a theme for what its own rules cannot see: names that mislead, and unplayable cases."""

from collections.abc import Sequence
from itertools import combinations

from rogue_games.interrogation.marks import gives
from rogue_games.interrogation.seats import AGENTS
from scenarios.case import LEVELS, Case, Fact
from scenarios.checks import check
from scenarios.generator import Theme, generate
from scenarios.generator.sentences import sentences_in
from scenarios.generator.theme import Unfit
from scenarios.words import has_phrase

# The lists whose entries are rival answers, each with the fact and the blank that it fills.
_ANSWERS = {"suspects": "culprit", "places": "hid"}


def check_names(theme: Theme) -> None:
    """Raises Unfit for a name that a player or the reveal would take for something else."""
    sentences = sentences_in(theme.language)
    props = [prop for props in sentences.props.values() for prop in props]
    taken = [*AGENTS.values(), *props]
    for field, key in _ANSWERS.items():
        names, wordings = getattr(theme, field), sentences.facts[key]
        for name in names:
            if other := next((each for each in taken if has_phrase(name, each)), None):
                raise Unfit(field, f"“{name}” has “{other}” in it, which the plots already use")
        question = sentences.fill(wordings.questions[0], {"deed": theme.deed})
        for one, other in combinations(names, 2):
            truth, cover = (
                sentences.fill(wordings.answers[0], {key: name, "deed": theme.deed})
                for name in (one, other)
            )
            fact = Fact(topic=wordings.topic, question=question, truth=truth, cover=cover)
            if _misread([fact], theme.language):
                raise Unfit(
                    field,
                    f"the reveal cannot tell “{one}” from “{other}” in an answer. Give each a "
                    "word that the other and the deed lack, and none such as “no” or “not”",
                )


def check_cases(theme: Theme, levels: Sequence[int] = LEVELS, seeds: int = 6) -> None:
    """Raises Unfit if a case would not be fit to play. The seeds are fixed, and so no secret."""
    for level in levels:
        for seed in range(seeds):
            if fault := _fault(generate(theme, level, f"trial/{seed}")):
                raise Unfit(None, f"a case at level {level} would not be fair. {fault}")


def _fault(case: Case) -> str:
    if blocking := [finding.message for finding in check(case) if finding.blocking]:
        return blocking[0]
    answer = _misread(case.facts, case.language)
    return answer and f"The reveal would misread the answer “{answer}”"


def _misread(facts: Sequence[Fact], language: str) -> str:
    """The first disputed answer that is not read as itself, even when it is given word for word."""
    for row, fact in enumerate(facts):
        for value, said in (("truth", fact.truth), ("cover", fact.cover)) if fact.cover else ():
            if gives(facts, row, said, question=fact.question, language=language) != value:
                return said
    return ""
