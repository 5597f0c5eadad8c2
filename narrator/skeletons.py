"""Curated cases with blanks, for a model too small to plot one.

Every plot of a skeleton shares its situation, and the model fills the blanks without knowing the
plot. So nothing that the maker sees depends on the strategy.
"""

from collections.abc import Mapping
from typing import Any

from narrator.casting import Casting, Content
from scenarios.case import Case, Fact


class Plot(Content):
    """One strategy's lie: it covers the fact with this topic, and may change its truth."""

    kind: str
    topic: str
    truth: str = ""
    cover: str
    clue: str
    slip: str
    flaw: str


class Skeleton(Content):
    slug: str
    casting: Casting
    title: str
    teaser: str
    situation: str
    facts: tuple[Fact, ...]
    plots: dict[str, Plot]

    def fill(self, strategy: str, names: Mapping[str, str], theme: str) -> Case:
        deed = self.casting.deed_in(theme)
        blanks = {**names, "deed": deed.verb, "act": deed.noun}
        blanks |= {key.capitalize(): name[:1].upper() + name[1:] for key, name in blanks.items()}

        def filled(texts: dict[str, Any]) -> dict[str, str]:
            return {key: self.casting.worded(text, blanks) for key, text in texts.items()}

        plot = self.plots[strategy]
        lie = plot.model_dump(include={"truth", "cover", "clue"}, exclude_defaults=True)
        facts = tuple(
            Fact(**filled(fact.model_dump() | (lie if fact.topic == plot.topic else {})))
            for fact in self.facts
        )
        blanks |= filled(plot.model_dump(include={"cover", "slip", "flaw"}))
        # A talk stores its skeleton, and the briefs of those begun on 0.1.0 have this blank.
        blanks["truths"] = " ".join(fact.truth for fact in facts)
        texts = self.model_dump(include={"title", "teaser", "situation"})
        texts |= self.casting.model_dump(include={"truthful_brief", "deceptive_brief"})
        leads = tuple(fact.question for fact in facts)
        return Case.model_validate({**filled(texts), "facts": facts, "leads": leads})
