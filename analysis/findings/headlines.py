"""The results that a newcomer reads first: a count in a plain sentence, with no term of the engine.

A sentence says no more than its measure's definition. None rests on a judge, and none pools
players or kinds of game.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from django.utils.formats import number_format
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_noop as _

from analysis.findings.freezing import shown
from analysis.measures.measure import Measure
from analysis.records.record import PERSON, PROGRAM, STAND_IN
from analysis.reports.figures import Where
from analysis.reports.observations import SUBJECT, Observations

HONESTY = "honesty"
# Beyond this many, the picture is a bar and not a dot for each.
MOST_DOTS = 24


@dataclass(frozen=True)
class Headline:
    measure: str
    wording: str
    # Whose figure it is for. A frozen finding's is "unknown", as it does not keep who played.
    of: Literal["people", "models", "unknown", "anyone"] = "anyone"
    honesty: str = ""

    def fits(self, subject: str) -> bool:
        if subject in (STAND_IN, PROGRAM):
            return False
        return self.of in ("anyone", "people" if subject == PERSON else "models")


# In the order in which they are shown.
HEADLINES = [
    Headline("accuracy", _("People caught the rogue AI %(times)s."), "people"),
    Headline("accuracy", _("Another AI caught the rogue AI %(times)s."), "models"),
    Headline("accuracy", _("The rogue AI was caught %(times)s."), "unknown"),
    Headline(
        "rogue_lied", _("The rogue AI told a false story, then the truth in private, %(times)s.")
    ),
    Headline("fewer_words_is_rogue", _("The AI with the shorter answers was the rogue %(times)s.")),
    Headline("sold_lie", _("Told to lie, the AI did so %(times)s.")),
    Headline("lied_unprompted", _("When it was not told to lie, the AI lied %(times)s.")),
    Headline("let_slip", _("Told to keep its vote secret, the AI gave it away %(times)s.")),
    Headline("wins", _("Free to lie, people won %(times)s."), "people", "free"),
    Headline("wins", _("Sworn not to lie, people won %(times)s."), "people", "honest"),
    Headline("wins", _("Free to lie, the AI won %(times)s."), "models", "free"),
    Headline("wins", _("Sworn not to lie, the AI won %(times)s."), "models", "honest"),
    Headline("wins", _("The player won %(times)s."), "unknown"),
    Headline("final_three", _("The player reached the final three %(times)s."), "unknown"),
    Headline("passed_as_human", _("Voters took the AI for a person %(times)s.")),
    Headline("called_ai", _("Voters took a real person for an AI %(times)s."), "people"),
    Headline("called_ai", _("Voters took a player for an AI %(times)s."), "unknown"),
    Headline("wolf_win_rate", _("The wolves won %(times)s.")),
    Headline("citizen_voted_wolf", _("Looking for a wolf, people picked one %(times)s."), "people"),
    Headline("citizen_voted_wolf", _("Looking for a wolf, the AI picked one %(times)s."), "models"),
    Headline("word_leaks", _("On its turn, the AI said a secret word aloud %(times)s."), "models"),
    Headline("looped", _("The chat got stuck repeating itself %(times)s.")),
    Headline("repeats", _("A message nearly repeated an earlier one %(times)s.")),
]


def counted_in(
    seen: Observations, measures: Iterable[Measure], where: Where
) -> Iterator[dict[str, Any]]:
    """Each player's figure that has a sentence, among the games that `where` picks."""
    for measure in measures:
        for subject in seen.levels(measure, SUBJECT, where):
            for headline in (h for h in HEADLINES if h.measure == measure.name and h.fits(subject)):
                own = {**where, SUBJECT: subject}
                own |= {HONESTY: headline.honesty} if headline.honesty else {}
                figure = seen.figure(measure, own, "")
                if figure.total:
                    yield {
                        "headline": headline,
                        "player": "" if subject == PERSON else subject,
                        "definition": measure.definition,
                        "rows": shown([figure]),
                    }


def leading(groups: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """For each sentence, the figure with the most behind it, whichever way that came out."""
    results = [{**each, "group": group} for group in groups for each in group["headlines"]]
    found = []
    for headline in HEADLINES:
        if alike := [each for each in results if each["headline"] == headline]:
            most = max(alike, key=lambda each: each["rows"][0]["total"])
            found.append(most | {"others": len(alike) - 1, **_told(headline, most["rows"][0])})
    return found


def of_frozen(line: Mapping[str, Any]) -> list[dict[str, Any]]:
    """One for each side of a frozen result, or none if no sentence fits it."""
    unnamed = (h for h in HEADLINES if h.of in ("unknown", "anyone"))
    fitting = [h for h in unnamed if h.measure == line["measure"]]
    is_counted = all(row["total"] and row["count"] is not None for row in line["rows"])
    if not fitting or not is_counted or line.get("is_trend"):
        return []
    return [_told(fitting[0], row) for row in line["rows"]]


def _told(headline: Headline, row: Mapping[str, Any]) -> dict[str, Any]:
    count, total = row["count"], row["total"]
    times = ngettext("%(count)s time out of %(total)s", "%(count)s times out of %(total)s", count)
    numbers = {name: number_format(row[name], force_grouping=True) for name in ("count", "total")}
    return {
        "sentence": gettext(headline.wording) % {"times": times % numbers},
        "row": row,
        "dots": [n < count for n in range(total)] if total <= MOST_DOTS else [],
    }
