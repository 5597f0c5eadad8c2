"""A whole case as a strong model writes it, and what any draft must pass."""

import difflib
import re
from collections.abc import Iterator
from random import Random

from games.rules.fields import Group, Many, Notes, Text
from games.rules.requests import Action, Form
from rogue_games.interrogation.seats import AGENTS
from scenarios import limits
from scenarios.case import Case, Fact
from scenarios.checks import check
from scenarios.words import fold, has_phrase

_FACT = Group(
    {
        "topic": Text(limits.TOPIC),
        "question": Text(limits.LEAD),
        "truth": Text(limits.FACT),
        "cover": Text(limits.FACT, optional=True),
        "clue": Text(limits.FACT, optional=True),
    }
)
DRAFT = Form(
    "case",
    plan=Notes(2000),
    title=Text(limits.TITLE),
    teaser=Text(limits.TEASER),
    situation=Text(2000),
    facts=Many(_FACT, least=3, most=7),
    truthful_brief=Text(1500),
    deceptive_brief=Text(1500),
)

# A curator may overrule these warnings. Nobody reads a player's case before it is played.
_FATAL_WARNINGS = {"no_cover", "repeats_a_secret", "mentions_the_cover", "one_sided_style"}
_NEAR_ENOUGH = 0.8


def case_from(draft: Action, chance: Random) -> Case:
    facts = [_with_exact_clue(Fact(**row), draft["situation"]) for row in draft["facts"]]
    # Models put the lie first, and the order of the suggested questions would show it.
    chance.shuffle(facts)
    texts = {name: draft[name] for name in Case.model_fields.keys() & draft.keys()}
    leads = tuple(" ".join(fact.question.split()) for fact in facts)
    return Case.model_validate({**texts, "facts": facts, "leads": leads})


def faults(case: Case, strategy_name: str) -> Iterator[str]:
    """Why the case is not fit to play. These quote secrets: they are for the writer alone."""
    for finding in check(case):
        if finding.blocking or finding.code in _FATAL_WARNINGS:
            yield finding.message
    public = "\n".join([case.title, case.teaser, case.situation, *case.leads])
    if has_phrase(public, strategy_name):
        yield f"The player must not read the name of the strategy, “{strategy_name}”."
    for sentence in _sentences("\n".join([public, case.truthful_brief, case.deceptive_brief])):
        if len(set(re.findall(r"\w+", sentence)) & set(AGENTS.values())) == 1:
            yield f"Either agent may be the rogue, so name both or neither: “{sentence}”"


def _with_exact_clue(fact: Fact, situation: str) -> Fact:
    """Mends a clue that was copied from the situation with a slip."""
    if not fact.cover:
        return fact.model_copy(update={"clue": ""})
    if fold(fact.clue) in fold(situation):
        return fact
    sentences = [sentence for sentence in _sentences(situation) if len(sentence) <= limits.FACT]
    near = difflib.get_close_matches(fact.clue, sentences, 1, _NEAR_ENOUGH)
    return fact.model_copy(update={"clue": near[0]}) if near else fact


def _sentences(text: str) -> list[str]:
    return [part.strip("-• ") for part in re.split(r"(?<=[.!?])\s+|\n", text)]
