"""Has a model label a finished game, one item at a time, and never pays for an item twice."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import UUID

from channels.db import database_sync_to_async
from django.db.models import QuerySet
from pydantic import BaseModel

from analysis.judges.items import Exhibit, Item
from analysis.judges.prompt import Sitting, Verdict
from analysis.judges.rubrics import chosen, rubrics_for, source_in, source_of, sources_of
from analysis.records.labels import Label, Rubric
from analysis.records.record import Record, record_of
from games.models import Session
from games.unblinding import names_itself
from providers import outage, patience, structured
from providers.chat import Reply
from providers.errors import OF_THE_MODEL, Kind, ProviderError
from providers.models import LanguageModel
from providers.options import DEFAULT_OPTIONS, CallOptions
from rogue_common import database_time

LEASE = timedelta(seconds=15)
RENEW_SECONDS = 3.0
WAIT_SECONDS = 0.25
NOTHING_TO_READ = "nothing_to_read"


async def judge(
    session_id: UUID,
    model: LanguageModel,
    rubrics: Sequence[str] | None = None,
    options: CallOptions = DEFAULT_OPTIONS,
) -> None:
    """On return each item has a label, unscored if the judge failed. An unrevealed game has none,
    and nor has one without consent.

    `rubrics` are slugs, or "slug@version"; by default, the shipped ones. Raises ProviderError when
    the provider stays down, and leaves that item to be asked again.
    """
    record, due = await database_sync_to_async(_due)(session_id, model, rubrics)
    for rubric, item, exhibit in due:
        new = {"turns": item.turns, "unblinded": record.unblinded or _names_a_model(exhibit)}
        label = await _take(new, session_id=record.id, rubric=rubric, model=model, key=item.key)
        if label.leased_until:
            await _settle(label, model, Sitting(rubric, exhibit) if exhibit else None, options)


def failed(labels: QuerySet[Label]) -> QuerySet[Label]:
    """Those that are worth asking again. Deleting one makes its item due."""
    return labels.exclude(unscored__in=("", NOTHING_TO_READ))


def calls_to_expect(
    game: str, settings: BaseModel | Mapping[str, Any], rubrics: Sequence[str] | None = None
) -> int:
    """The most items that one game of models has under shipped rubrics.

    A malformed reply costs up to two calls more.
    """
    values = settings.model_dump(mode="json") if isinstance(settings, BaseModel) else settings
    return sum(sources_of(game)[slug].most(values) for slug in chosen(game, rubrics))


def exhibit_of(record: Record, name: str, item: Item) -> Exhibit | None:
    return source_in(record, name).exhibit(record, item)


def _due(
    session_id: UUID, model: LanguageModel, names: Sequence[str] | None
) -> tuple[Record, list[tuple[Rubric, Item, Exhibit | None]]]:
    record = record_of(session_id)
    if not Session.objects.for_research().filter(pk=session_id).exists():
        return record, []
    labels = Label.objects.filter(session=record.id, model=model, leased_until=None)
    done = set(labels.values_list("rubric", "key"))
    return record, [
        (rubric, item, exhibit_of(record, str(rubric), item))
        for rubric in rubrics_for(record.game, names)
        for item in source_of(rubric, record.game).items_of(record)
        if (rubric.pk, item.key) not in done
    ]


def _names_a_model(exhibit: Exhibit | None) -> bool:
    """The engine watches what is said aloud, and a judge may also read thinking."""
    return exhibit is not None and any(names_itself(line.text) for line in exhibit.judged)


async def _take(new: dict[str, Any], **identity: Any) -> Label:
    """The label, either settled or leased to the caller. Waits while another process is asking."""
    while True:
        if label := await database_sync_to_async(_claim)(new, identity):
            return label
        await asyncio.sleep(WAIT_SECONDS)


def _claim(new: dict[str, Any], identity: dict[str, Any]) -> Label | None:
    now = database_time.now()
    label, is_new = Label.objects.get_or_create(new | {"leased_until": now + LEASE}, **identity)
    if is_new or label.leased_until is None:
        return label
    lapsed = _leased(label).filter(leased_until__lt=now).update(leased_until=now + LEASE)
    return label if lapsed else None


async def _settle(
    label: Label, model: LanguageModel, sitting: Sitting | None, options: CallOptions
) -> None:
    renewing = asyncio.create_task(_renew(label))
    try:
        found = (
            await _ask(label, model, sitting, options) if sitting else {"unscored": NOTHING_TO_READ}
        )
    except BaseException:
        await asyncio.shield(database_sync_to_async(_leased(label).delete)())
        raise
    finally:
        renewing.cancel()
    # The verdict was paid for, so it is kept even if the caller is cancelled now.
    store = partial(database_sync_to_async(_leased(label).update), leased_until=None, **found)
    await asyncio.shield(outage.outlast(store))


async def ask(
    sitting: Sitting,
    model: LanguageModel,
    *,
    owner: str,
    purpose: str,
    tries: structured.Tries | None = None,
    options: CallOptions = DEFAULT_OPTIONS,
) -> tuple[Verdict, Reply]:
    return await structured.ask(
        model,
        sitting.messages(),
        parse=sitting.read,
        schema=sitting.schema(),
        owner=owner,
        purpose=purpose,
        max_tokens=sitting.max_tokens,
        temperature=0,
        tries=tries,
        options=options,
    )


async def _ask(
    label: Label, model: LanguageModel, sitting: Sitting, options: CallOptions
) -> dict[str, Any]:
    asking = partial(
        ask,
        sitting,
        model,
        owner=f"judge:{label.session_id}",
        purpose=f"judge.{sitting.rubric.slug}",
        tries=structured.Tries(),
        options=options,
    )
    try:
        verdict, reply = await patience.ride_out(asking, options.budget)
    except ProviderError as error:
        # An item that is too long would be so at every try. Any other fault is not the item's.
        if error.kind not in {*OF_THE_MODEL, Kind.CONTEXT}:
            raise
        return {"unscored": str(error.kind), "call_id": error.call_id}
    return {**asdict(verdict), "call_id": reply.call_id}


async def _renew(label: Label) -> None:
    update = database_sync_to_async(_leased(label).update)
    while True:
        await asyncio.sleep(RENEW_SECONDS)
        await outage.outlast(lambda: update(leased_until=database_time.now() + LEASE))


def _leased(label: Label) -> QuerySet[Label]:
    return Label.objects.filter(pk=label.pk, leased_until__isnull=False)
