from typing import Any

from django import template

from games.daily import ladder
from games.daily.standing import Standing
from games.models import DailyCase, Origin, Session
from games.visitors import VISITOR
from scenarios.case import LEVELS

register = template.Library()


@register.inclusion_tag("games/daily/pips.html")
def level_pips(level: int) -> dict[str, Any]:
    return {"lit": [each <= level for each in LEVELS]}


@register.simple_tag(takes_context=True)
def what_follows(context: template.Context, session: Session) -> dict[str, Any]:
    """What a reveal offers its own player, where the case was generated."""
    request, version = context["request"], session.scenario_version
    proof = version.case.proof if version and version.scenario.generated else None
    if not proof or session.origin != Origin.WEB:
        return {}
    if case := DailyCase.objects.filter(version=version).first():
        return {"level": proof.level, "daily": Standing(request, case.date)}
    rungs = ladder.rungs_of(request.session.get(VISITOR, ""))
    rung = next(each for each in rungs if each.level == proof.level)
    above = next((each for each in rungs if each.level == proof.level + 1 and rung.caught), None)
    return {"level": proof.level, "rungs": rungs, "rung": rung, "above": above}
