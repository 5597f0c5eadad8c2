from collections.abc import Sequence

from django import template

from games.models import Session
from games.pages.interrogation.crowd import crowd
from games.pages.interrogation.report import Report
from games.pages.interrogation.tells import tells
from games.pages.interrogation.testimony import Testimony
from games.pages.interrogation.walkthrough import walkthrough
from games.rules.frames import Frame

register = template.Library()

register.simple_tag(crowd, name="count_crowd")
register.simple_tag(tells, name="try_tells")
register.simple_tag(walkthrough, name="read_proof")
register.simple_tag(Testimony.conduct_behind)


@register.simple_tag
def read_report(frames: Sequence[Frame]) -> Report:
    return Report.read(frames)


@register.simple_tag
def read_testimony(report: Report, session: Session) -> Testimony:
    return Testimony(report, session)
