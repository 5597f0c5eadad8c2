import random
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django import forms

from games.models import Origin, Seat, Session
from games.rules.game import Game
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.setup import Setup
from providers.models import Briefing, LanguageModel
from rogue_games.interrogation.rules import Interrogation, Settings
from rogue_games.interrogation.seats import INTERROGATOR
from scenarios.case import Case
from scenarios.models import Scenario, ScenarioVersion


class Options(forms.Form):
    scenario = forms.SlugField(required=False, max_length=100)


class InterrogationSetup(Setup):
    rules = Interrogation
    title = "RogueAI"
    options_form = Options
    is_table = False

    def settings(
        self, options: Mapping[str, Any], session: Session, model: LanguageModel
    ) -> Settings:
        version = session.scenario_version or _public_version(options["scenario"], session.language)
        settings = settings_for(version.case, model)
        session.scenario_version, session.briefing = version, settings.briefing
        return settings

    def seats_for_people(self, game: Game) -> Sequence[str]:
        return [INTERROGATOR]


SETUP = InterrogationSetup()


def settings_for(case: Case, *agents: LanguageModel) -> Settings:
    """Both agents get the same kind of briefing, and only a fact sheet can stand in for a brief."""
    has_cover = any(fact.cover for fact in case.facts)
    misinformed = has_cover and any(model.briefing == Briefing.COVER_ONLY for model in agents)
    return Settings(
        case=case,
        language=case.language,
        briefing="cover_only" if misinformed else "informed",
        judge=not any(model.is_small for model in agents),
    )


def start_interrogation(
    version: ScenarioVersion,
    *,
    visitor: str,
    origin: Origin = Origin.WEB,
    spoiled: bool = False,
    at: datetime | None = None,
) -> Session:
    spoiled = spoiled or has_seen_reveal(visitor, version)
    session = Session(scenario_version=version, origin=origin, spoiled=spoiled)
    session.created_at = at or session.created_at
    return SETUP.start({}, [Seat.for_person(visitor)], session)


def has_seen_reveal(visitor: str, version: ScenarioVersion) -> bool:
    played = Session.objects.of_visitor(visitor).of_case(version.pk)
    return played.exclude(revealed_at=None).exists()


def _public_version(slug: str, language: str) -> ScenarioVersion:
    public = Scenario.objects.public()
    candidates = list(public.filter(slug=slug) if slug else public.published_in(language))
    if not candidates:
        raise Refusal("not_found", _("There is no such public case."))
    version = random.choice(candidates).version
    assert version is not None
    return version
