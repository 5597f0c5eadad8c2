"""Starts a talk with the narrator, and saves its case when it ends."""

import random
import secrets
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils.translation import get_language_info

from games.models import Origin, Seat, Session
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.starting import start
from narrator import content, rules
from narrator.models import Design
from narrator.rules import MAKER, NARRATOR, WRITER, Narration, Settings
from participants.consent import FROM_THE_PUBLIC
from participants.erasing import erase_cases
from providers.models import Briefing, LanguageModel
from providers.selection import default_model
from scenarios.case import Case
from scenarios.models import Scenario, Strategy
from scenarios.saving import free_slug, save_case

# These come down to stating a false record. The others need a rogue that knows the truth.
FOR_A_MISINFORMED_ROGUE = {"one-false-detail", "fabricated-alibi", "blame-shifting"}
# Every generated cover blames the other suspect.
OF_A_GENERATED_PLOT = "blame-shifting"


@transaction.atomic
def start_design(visitor: str, language: str, origin: Origin = Origin.WEB) -> Session:
    model = default_model()
    settings = _settings(model, language)
    seats = {
        MAKER: Seat.for_person(visitor),
        NARRATOR: Seat(model=model),
        WRITER: Seat(model=model),
    }
    session = start(Narration, settings, seats, session=Session(origin=origin))
    Design.objects.create(session=session, skeleton="generated" if settings.generated else "")
    return session


def keep_case(session: Session, **signal: Any) -> None:
    """A player's case is published behind a secret link; a curator's stays a draft."""
    if session.game != Narration.name:
        return
    turns = {turn.kind: turn for turn in session.history()}
    if "case" not in turns:
        return
    case = Case.model_validate(turns["case"].data)
    slug = OF_A_GENERATED_PLOT if case.proof else turns["orders"].data["slug"]
    if session.origin == Origin.DRAFT:
        scenario = save_case(case, slug=free_slug(case.title))
    else:
        maker = session.seats.get(name=MAKER).visitor
        scenario = save_case(case, slug=secrets.token_hex(12), maker=maker, listed=False)
        scenario.publish()
    strategy = Strategy.objects.filter(language=session.language, slug=slug).first()
    Design.objects.filter(session=session).update(
        scenario=scenario, strategy=strategy, strategy_slug=slug
    )


def inherit_consent(session: Session, **signal: Any) -> None:
    """A game on a player's case is for research only if the talk that made the case is."""
    version = session.scenario_version
    if version and version.scenario.maker and session.origin in FROM_THE_PUBLIC:
        session.consented &= not version.scenario.lacks_consent


def made_without_consent(**signal: Any) -> Q:
    return Q(design__session__consented=False)


def erase_their_cases(sessions: list[UUID], expired: bool, **signal: Any) -> None:
    """A player's case is made of what they said, so it goes with the talk."""
    erase_cases(Scenario.objects.filter(design__session__in=sessions), expired=expired)


def _settings(model: LanguageModel, language: str) -> Settings:
    themes = content.themes(language)
    if (
        not themes
        or not model.speaks(language)
        or (model.is_small and not content.can_cast(language))
    ):
        raise Refusal(
            "language",
            _("This site's model cannot write a case in %(language)s. Switch to English."),
            language=get_language_info(language)["name_translated"],
        )
    if model.is_small:
        return Settings(language=language, surprise=random.choice(themes), generated=True)
    rows = Strategy.objects.in_play(language)
    if model.briefing == Briefing.COVER_ONLY:
        rows = rows.filter(slug__in=FOR_A_MISINFORMED_ROGUE)
    strategies = tuple(rules.Strategy(**row) for row in rows.values("slug", "name", "instruction"))
    if not strategies:
        raise Refusal(
            "no_strategy",
            _("No deception strategy that this model can play is active. A curator can add one."),
        )
    return Settings(language=language, strategies=strategies, surprise=random.choice(themes))
