"""How a study's models were really asked, counted from the ledger."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, Min, Q, QuerySet

from analysis.studies.plan import spelled
from games.prompts import is_shortened
from providers import history
from providers.models import ModelCall
from providers.request import messages_of, settings_of
from rogue_common.batches import batched

GAMES_AT_ONCE = 200

_ALIKE = ("model__name", "served_by", "purpose", "settings", "adjustments")
_ADJUSTMENTS = {
    "reasoning_tokens": "{:,} more tokens, as room for thinking",
    "json_mode": "the JSON mode “{}”, in place of a schema",
    "token_field": "its limit under the name {}",
    "accepts_temperature": "no temperature from the game",
    "accepts_stream_options": "no request for token counts",
    "accepts_system_role": "its system message as part of the first user message",
    "accepts_reasoning_summary": "no request for a summary of its reasoning",
    "can_stop_thinking": "the least thinking, in place of none",
}


@dataclass(frozen=True)
class Sent:
    """Calls that were made alike."""

    condition: str
    model: str
    # The model that the provider named in its replies.
    served_by: str
    purpose: str
    settings: dict[str, Any]
    # None for calls from before these were recorded.
    adjustments: dict[str, Any] | None
    calls: int
    # Those whose reply could be used.
    used: int
    shortened: int

    @property
    def spelled(self) -> str:
        return ", ".join(f"{name}\xa0=\xa0{spelled(each)}" for name, each in self.settings.items())


@dataclass(frozen=True)
class Totals:
    """One model's calls in one condition."""

    condition: str
    model: str
    calls: int
    shortened: int
    # In words, each with the number of calls that had it.
    adjustments: dict[str, int]
    # The calls whose adjustments are not on record.
    unrecorded: int


class Ledger(NamedTuple):
    sent: list[Sent]
    # By condition and purpose.
    first_calls: dict[tuple[str, str], int]


def read_ledger(games: Mapping[str, Sequence[UUID]]) -> Ledger:
    """Of the play and the judging of these games, which are given by condition."""
    sent: list[Sent] = []
    first_calls: dict[tuple[str, str], int] = {}
    for condition, ids in games.items():
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for batch in batched(list(ids), GAMES_AT_ONCE):
            for row in _grouped(batch):
                first_calls.setdefault((condition, row["purpose"]), row["first"])
                how = {name.removesuffix("__name"): row[name] for name in _ALIKE}
                alike = json.dumps(how, sort_keys=True)
                counts[alike].update(calls=row["calls"], used=row["used"], shortened=row["cut"])
        found = [Sent(condition, **json.loads(key) | each) for key, each in counts.items()]
        sent += sorted(found, key=attrgetter("model", "purpose"))
    return Ledger(sent, first_calls)


def totals(sent: Iterable[Sent]) -> list[Totals]:
    groups = defaultdict(list)
    for each in sent:
        groups[each.condition, each.model].append(each)
    found = []
    for (condition, model), own in groups.items():
        adjustments: Counter[str] = Counter()
        for each in own:
            adjustments.update(dict.fromkeys(_worded(each.adjustments or {}), each.calls))
        calls, shortened = sum(each.calls for each in own), sum(each.shortened for each in own)
        unrecorded = sum(each.calls for each in own if each.adjustments is None)
        found.append(Totals(condition, model, calls, shortened, dict(adjustments), unrecorded))
    return found


def asked_unevenly(sent: Iterable[Sent]) -> list[str]:
    """The models whose replies came under more than one set of adjustments."""
    ways = {
        (each.model, *_worded(each.adjustments))
        for each in sent
        if each.used and each.adjustments is not None
    }
    return sorted(model for model, count in Counter(way[0] for way in ways).items() if count > 1)


def _worded(adjustments: Mapping[str, Any]) -> Iterator[str]:
    for name, value in adjustments.items():
        is_known = name in _ADJUSTMENTS and (name != "reasoning_tokens" or isinstance(value, int))
        yield _ADJUSTMENTS[name].format(value) if is_known else f"{name} = {spelled(value)}"


def _grouped(ids: Sequence[UUID]) -> list[dict[str, Any]]:
    owners = [f"{kind}:{pk}" for pk in ids for kind in ("session", "judge")]
    calls = ModelCall.objects.filter(owner__in=owners).exclude(purpose="warm")
    groups = calls.values(*_ALIKE).annotate(
        calls=Count("pk"),
        used=Count("pk", filter=Q(outcome=ModelCall.OK)),
        cut=Count("pk", filter=Q(shortened=True)),
        first=Min("pk"),
    )
    rows = list(groups.order_by("first"))
    if any(row["settings"] is None for row in rows):
        _read_requests(calls.filter(settings__isnull=True))
        return list(groups.order_by("first"))
    return rows


def _read_requests(calls: QuerySet[ModelCall]) -> None:
    """Calls stored by 0.1.0, here or in an export, have only their request. It is read once."""
    alike = defaultdict(list)
    for call in calls.only("owner", "request", "request_parts").iterator():
        body = body_of(history.request_of(call))
        alike[json.dumps(settings_of(body)), is_shortened(body["messages"])].append(call.pk)
    for (settings, shortened), pks in alike.items():
        rows = ModelCall.objects.filter(pk__in=pks)
        rows.update(settings=json.loads(settings), shortened=shortened)


def body_of(request: str) -> dict[str, Any]:
    """Always with `messages`, though an imported call may hold anything."""
    try:
        body = json.loads(request)
        messages = messages_of(body)
    except (ValueError, TypeError, KeyError):
        return {"messages": []}
    return body | {"messages": messages}
