"""What takedowns and the mode for minors add to the rule of who may see a thing."""

from typing import Any

from django.db.models import Q

from games.access import Closed
from games.models import Origin, Session
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from moderation import provider_api, reviews, screen
from moderation.models import HIDDEN, Review, Standing, Subject
from scenarios.models import Scenario
from scenarios.publishing import NotReady


def hidden_games(**signal: Any) -> Q:
    return Q(pk__in=_hidden("session"))


def hidden_cases(**signal: Any) -> Q:
    hidden = Q(pk__in=_hidden("scenario"))
    if (checks := screen.current()).for_minors:
        # Nothing else screens a curator's case, which may be older than the mode.
        cases = Scenario.objects.playable().filter(Q(listed=True) | Q(maker="", generated=False))
        texts = cases.values_list("pk", "version__content")
        hidden |= Q(pk__in=[pk for pk, text in texts if checks.contact(screen.text_of(text))])
    return hidden


def check_showing(subject: Subject | None, live: bool, **signal: Any) -> None:
    if live:
        # For minors, all that is on show is models alone, whose replies are read as they come.
        is_of_models = isinstance(subject, Session) and subject.origin == Origin.MODELS
        if screen.current().for_minors and not is_of_models:
            raise Closed("minors")
    elif isinstance(subject, Session) or (subject and reviews.is_a_players(subject)):
        try:
            if not reviews.may_show(subject):
                raise Closed
        except provider_api.Unanswered:
            raise Closed("unchecked") from None


def check_dealing(session: Session, **signal: Any) -> None:
    """A study keeps the cases that it began with, and would go on dealing one to people."""
    version = session.scenario_version_id if session.origin == Origin.ENROLLED else None
    if version and Scenario.objects.hidden().filter(versions=version).exists():
        paused = _("This study is paused just now. Please try your link again later.")
        raise Refusal("hidden_case", paused)


def check_publishing(scenario: Scenario, **signal: Any) -> None:
    review = Review.objects.filter(scenario=scenario, standing__in=HIDDEN).first()
    if review and review.standing == Standing.REMOVED:
        cause = "A moderator took it down, and only a moderator can let it be shown again."
    elif review:
        cause = "It is hidden until a moderator has reviewed it."
    elif found := screen.current().contact(screen.text_of(scenario.as_case().model_dump())):
        cause = f"The mode for minors allows no contact details or links, such as “{found}”."
    else:
        return
    raise NotReady(f"“{scenario}” was not published. {cause}")


def _hidden(kind: str) -> Any:
    return Review.objects.filter(standing__in=HIDDEN).exclude(**{kind: None}).values(kind)
