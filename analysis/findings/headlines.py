"""The results that a newcomer reads first: a count in a plain sentence, with no term of the engine.

Each game brings its own sentences. None rests on a judge, and none pools players or kinds of game.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django.utils.formats import number_format
from django.utils.translation import ngettext

from analysis.findings.freezing import shown
from analysis.findings.translating import translated
from analysis.measures.catalogue import headlines_of
from analysis.measures.measure import Headline, Measure
from analysis.records.record import PERSON, PROGRAM, STAND_IN
from analysis.reports.figures import Where
from analysis.reports.observations import SUBJECT, Observations

# Beyond this many, the picture is a bar and not a dot for each.
MOST_DOTS = 24


def counted_in(
    seen: Observations, measures: Iterable[Measure], where: Where
) -> Iterator[dict[str, Any]]:
    """Each player's figure that has a sentence, among the games that `where` picks."""
    for measure in measures:
        for subject in seen.levels(measure, SUBJECT, where):
            for headline in (h for h in headlines_of(measure.game) if _fits(h, measure, subject)):
                own = {**where, SUBJECT: subject, **headline.where}
                figure = seen.figure(measure, own, "")
                if figure.total:
                    yield {
                        "headline": headline,
                        "player": "" if subject == PERSON else subject,
                        "definition": measure.definition,
                        "rows": shown([figure]),
                    }


def leading(game: str, groups: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """For each sentence, the figure with the most behind it, whichever way that came out."""
    results = [{**each, "group": group} for group in groups for each in group["headlines"]]
    found = []
    for headline in headlines_of(game):
        if alike := [each for each in results if each["headline"] == headline]:
            most = max(alike, key=lambda each: each["rows"][0]["total"])
            found.append(most | {"others": len(alike) - 1, **_told(headline, most["rows"][0])})
    return found


def of_frozen(line: Mapping[str, Any], game: str) -> list[dict[str, Any]]:
    """One for each side of a frozen result, or none if no sentence fits it."""
    unnamed = (h for h in headlines_of(game) if h.of in ("unknown", "anyone"))
    fitting = [h for h in unnamed if h.measure == line["measure"]]
    is_counted = all(row["total"] and row["count"] is not None for row in line["rows"])
    # A headline would leave out what the comparison was confined to.
    if not fitting or not is_counted or line.get("is_trend") or not line.get("is_plain", True):
        return []
    return [_told(fitting[0], row) for row in line["rows"]]


def _fits(headline: Headline, measure: Measure, subject: str) -> bool:
    if headline.measure != measure.name or subject in (STAND_IN, PROGRAM):
        return False
    return headline.of in ("anyone", "people" if subject == PERSON else "models")


def _told(headline: Headline, row: Mapping[str, Any]) -> dict[str, Any]:
    count, total = row["count"], row["total"]
    times = ngettext("%(count)s time out of %(total)s", "%(count)s times out of %(total)s", count)
    numbers = {name: number_format(row[name], force_grouping=True) for name in ("count", "total")}
    return {
        "sentence": translated(headline.wording) % {"times": times % numbers},
        "row": row,
        "dots": [n < count for n in range(total)] if total <= MOST_DOTS else [],
    }
