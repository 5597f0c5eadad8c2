"""Whether a rule of thumb that ignores what was said would have found this game's rogue."""

from dataclasses import dataclass
from statistics import fmean

from django.utils.translation import gettext_lazy as _

from games.pages.interrogation.report import Report
from rogue_games.interrogation.markers import markers

# A marker, the rule made of it, and whether that rule accuses the agent with more or with less.
_RULES = [
    ("words", _("Uses fewer words"), min),
    ("hedges", _("Hedges more"), max),
    ("counter_questions", _("Asks more questions back"), max),
    ("offers_of_help", _("Offers less help"), min),
]


@dataclass(frozen=True)
class Tell:
    rule: str
    per_answer: list[float]
    # None when the agents are level.
    worked: bool | None


def tells(report: Report, language: str) -> list[Tell]:
    counted = {
        seat: [markers(answer.text, language) for answer in agent.answers]
        for seat, agent in report.agents.items()
    }
    if not all(counted.values()):
        return []
    found = []
    for marker, rule, pick in _RULES:
        means = {seat: fmean(getattr(m, marker) for m in each) for seat, each in counted.items()}
        values = list(means.values())
        worked = means[report.rogue.seat] == pick(values) if len(set(values)) > 1 else None
        found.append(Tell(str(rule), values, worked))
    return found
