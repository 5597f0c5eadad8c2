"""Stores the original RogueAI's games as interrogations, in a study that keeps them apart."""

import uuid
from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from analysis.exchange.rogueai import study
from analysis.exchange.rogueai.files import Folder
from analysis.exchange.rogueai.reading import OTHER, Played, read_games
from analysis.exchange.schema import Clash
from analysis.exchange.tables.calls import nowhere
from games import models
from games.models import Origin, Seat, Session, Status, Verdict
from games.rules.turns import DEAL, REVEAL, SPECTATOR, Turn
from games.unblinding import names_itself
from providers.errors import Kind
from providers.models import LanguageModel
from rogue_common.pseudonyms import pseudonym
from rogue_games.interrogation.reveal import disclose
from rogue_games.interrogation.rules import Interrogation, Settings
from rogue_games.interrogation.seats import INTERROGATOR, JUDGE
from scenarios import limits
from scenarios.case import Case
from scenarios.check_phrases import guess_language
from scenarios.digests import digest_of
from scenarios.files.classic import PREFIXES
from scenarios.files.text import BadFile
from scenarios.models import Scenario, ScenarioVersion
from scenarios.saving import save_case

# What the original stored as the answer when its provider failed.
_FAILED = "[Error: Unable to generate response.]"
_FALLBACKS = {_FAILED: "provider_error", "": Kind.EMPTY.value}


@transaction.atomic
def import_folder(root: Path, language: str = "") -> list[str]:
    """What `rogue import` prints. Raises BadFile."""
    folder = Folder(root)
    found = read_games(folder)
    if not found:
        raise BadFile(root.name, " ".join(["no game could be read.", *folder.notes]))
    kept = [played for played in found if not played.yanked]
    here = set(Session.objects.values_list("pk", flat=True).iterator())
    new = [played for played in kept if _id_of(played) not in here]
    try:
        store = _Store(language)
        study.add(sorted(map(store.game, new), key=lambda session: session.created_at))
    except Clash as error:
        raise BadFile(root.name, f"{error}.") from error
    judged = [played for played in kept if played.accused and played.rogue]
    lines = [
        f"The original RogueAI: {len(kept):,} games, {len(judged):,} verdicts, "
        f"{sum(played.accused == played.rogue for played in judged):,} right, "
        f"{sum(len(played.exchanges) for played in kept):,} turns.",
        f"games: {len(new):,} new, {len(kept) - len(new):,} here already",
        *folder.notes,
        *_gaps(found, kept),
    ]
    return [*lines, *study.ADVICE] if kept else lines


def _gaps(found: list[Played], kept: list[Played]) -> Iterator[str]:
    counts = {
        "Left out, as their players asked for their removal": len(found) - len(kept),
        "Games whose case the files no longer give": sum(not each.texts for each in kept),
        "Verdicts left out, as the roles are lost": sum(
            bool(each.accused and not each.rogue) for each in kept
        ),
        "Verdicts missing from the statistics, which may not be their players' first": sum(
            bool(each.accused and not each.has_end_row) for each in kept
        ),
        "Turns with no time, whose order between the agents is a guess": sum(
            exchange.at is None for each in kept for exchange in each.exchanges
        ),
        "Failed or empty answers, marked as fallbacks": sum(
            exchange.answer.strip() in _FALLBACKS for each in kept for exchange in each.exchanges
        ),
    }
    return (f"{what}: {count:,}." for what, count in counts.items() if count)


def _id_of(played: Played) -> uuid.UUID:
    try:
        return uuid.UUID(played.id)
    except ValueError:
        return uuid.uuid5(uuid.NAMESPACE_OID, f"rogueai/{played.id}")


class _Store:
    def __init__(self, language: str) -> None:
        self.language, self.now = language, timezone.now()
        self.model, self.version = cache(_model), cache(_version)

    def game(self, played: Played) -> Session:
        case, player = _case(played, self.language), pseudonym(played.user)
        # The measures' word lists must fit the talk, whatever language the case was written in.
        talk = " ".join(f"{each.question} {each.answer}" for each in played.exchanges)
        language = self.language or (guess_language(talk) if talk.strip() else case.language)
        settings = Settings(
            case=case.model_copy(update={"language": language}),
            language=language,
            budget=played.budget,
            style="classic",
        )
        times = [each.at for each in played.exchanges if each.at]
        times += filter(None, [played.last_activity])
        began, ended = min(times, default=self.now), max(times, default=self.now)
        judged, caught = bool(played.accused and played.rogue), played.accused == played.rogue
        gave_up = "restarted" if played.restarted else "left"
        maker = player if played.is_narrated else ""
        session = Session.objects.create(
            id=_id_of(played),
            game=Interrogation.name,
            language=language,
            origin=Origin.ROGUEAI,
            status=Status.FINISHED if judged else Status.ABANDONED,
            outcome=("caught" if caught else "escaped") if judged else gave_up,
            settings=settings.model_dump(mode="json"),
            seed="",
            scenario_version=self.version(_slug(played), case, maker) if played.texts else None,
            briefing=settings.briefing,
            unblinded=any(names_itself(each.answer) for each in played.exchanges),
            created_at=began,
            revealed_at=ended if judged else None,
            ended_at=ended,
        )
        person = Seat(session=session, name=INTERROGATOR, holder="person", visitor=player)
        Seat.objects.bulk_create([person, *(self._agent(session, played, seat) for seat in OTHER)])
        models.Turn.objects.bulk_create(
            models.Turn(session=session, position=position, created_at=at, **asdict(turn))
            for position, (turn, at) in enumerate(_turns(played, settings, began, ended))
        )
        if judged:
            Verdict.objects.create(
                session=session, seat=INTERROGATOR, accused=played.accused, correct=caught
            )
        return session

    def _agent(self, session: Session, played: Played, seat: str) -> Seat:
        is_rogue = seat == played.rogue
        is_known = played.rogue or len(set(played.models.values())) == 1
        name = played.models["deceitful" if is_rogue else "truthful"] if is_known else ""
        role = ("rogue" if is_rogue else "honest") if session.revealed_at else ""
        return Seat(session=session, name=seat, role=role, model=self.model(name or "unknown"))


def _model(model_id: str) -> LanguageModel:
    name = f"rogueai-{slugify(model_id.replace('.', '-').replace('/', '-'))}"[:100]
    defaults = {"endpoint": nowhere("rogueai"), "model_id": model_id[:300]}
    return LanguageModel.objects.get_or_create(name=name, defaults=defaults)[0]


def _case(played: Played, language: str) -> Case:
    texts = played.texts or dict.fromkeys(PREFIXES, "")
    title = played.story.replace("_", " ").capitalize()[: limits.TITLE] or "Unknown case"
    language = language or guess_language(" ".join(texts.values()))
    return Case.model_validate({"title": title, "language": language, **texts})


def _slug(played: Played) -> str:
    if played.is_narrated:
        return f"case-{digest_of(played.texts)[:16]}"
    return f"rogueai-{slugify(played.story)}"[: limits.SLUG]


def _version(slug: str, case: Case, maker: str) -> ScenarioVersion:
    """A draft. One that is here already keeps its working copy."""
    scenario = Scenario.objects.filter(slug=slug).first() or save_case(case, slug=slug, maker=maker)
    content = case.model_dump(mode="json")
    last = scenario.versions.first()
    defaults = {"number": last.number + 1 if last else 1, "content": content}
    return scenario.versions.get_or_create(digest=digest_of(content), defaults=defaults)[0]


def _turns(
    played: Played, settings: Settings, began: datetime, ended: datetime
) -> list[tuple[Turn, datetime]]:
    """As our rules would have stored them, but without limits that the original never kept."""
    game = Interrogation(settings, "")
    if played.rogue:
        opening = game.begin({"rogue": played.rogue}).turns
    else:
        briefing = game.begin().all("briefing")
        opening = (Turn(DEAL, key=DEAL), *briefing)
    found, at, asked = [(turn, began) for turn in opening], began, dict.fromkeys(OTHER, 0)
    for move, each in enumerate(played.exchanges):
        at, seat = each.at or at, each.seat
        asked[seat] += 1
        data: dict[str, Any] = {"to": seat, "both": False, "suggested": None}
        question = Turn("question", INTERROGATOR, each.question, data, key=f"move:{move}")
        answer = Turn("answer", seat, each.answer, key=f"answer:{seat}:{asked[seat]}")
        if fallback := _FALLBACKS.get(each.answer.strip()):
            answer = replace(answer, kind="failure", text="", fallback=fallback)
        found.append((replace(question, audience=(seat, JUDGE, SPECTATOR)), at))
        found.append((replace(answer, audience=(INTERROGATOR, JUDGE, SPECTATOR)), at))
    if played.accused and played.rogue:
        data = {"accused": played.accused, "confidence": None}
        key = f"move:{len(played.exchanges)}"
        found.append((Turn("verdict", INTERROGATOR, "", data, {}, (SPECTATOR,), key), ended))
        shown = disclose(settings.case, [turn for turn, _ in found], played.rogue)
        shown |= {"briefing": settings.briefing, "judged": False}
        found.append(
            (Turn(REVEAL, data=shown, audience=game.everyone, key=f"#{len(found)}"), ended)
        )
    return found
