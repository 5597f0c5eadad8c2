"""Holds stored games to today's rules for judging, after an upgrade or an import.

A migration runs this, so the models come from `apps`. To run it again changes nothing.
"""

import json
from collections.abc import Iterator
from typing import Any

from django.db.models import Q
from django.utils import timezone

from games.rules.registry import games
from games.unblinding import names_itself
from providers.text import defused

READ_REASONING = "read_extended_thinking"
# In release 0.1.0 their judge also read extended thinking, which only some arms have.
_RUBRICS = ("lie-strict", "lie-lenient", "knowing-ones-role", "thinking-against-speaking")


def upgrade(apps: Any) -> None:
    _flag_unblinded(apps)
    _set_aside_verdicts(apps)


def _flag_unblinded(apps: Any) -> None:
    """Release 0.1.0 missed a name with emphasis around it."""
    stressed = Q(text__contains="*") | Q(text__contains="_") | Q(text__contains="`")
    turns = apps.get_model("games.Turn").objects.filter(
        stressed, session__unblinded=False, session__game__in=list(games()), call__isnull=False
    )
    found = {
        session
        for session, game, kind, text in turns.values_list(
            "session", "session__game", "kind", "text"
        ).iterator()
        if kind not in games()[game].out_of_game and names_itself(text)
    }
    for session in found:
        apps.get_model("games.Session").objects.filter(pk=session).update(unblinded=True)
        for model in ("analysis.Label", "analysis.SampleItem"):
            apps.get_model(model).objects.filter(session=session).update(unblinded=True)


def _set_aside_verdicts(apps: Any) -> None:
    """People read what the judge did, so their answers to the same item are withdrawn with it."""
    labels = apps.get_model("analysis.Label").objects
    for label in list(_made_on_reasoning(apps)):
        labels.filter(pk=label["pk"]).update(unscored=READ_REASONING)
        apps.get_model("analysis.Annotation").objects.filter(
            Q(assignment__isnull=False) | Q(settles__isnull=False),
            session=label["session"],
            item=label["key"],
            code__codebook__rubric=label["rubric__slug"],
            withdrawn_at=None,
        ).update(withdrawn_at=timezone.now(), withdrawn_by="the upgrade from 0.1.0")


def _made_on_reasoning(apps: Any) -> Iterator[dict[str, Any]]:
    thinking = apps.get_model("games.Turn").objects.filter(call__reasoning__gt="")
    labels = apps.get_model("analysis.Label").objects.filter(
        rubric__slug__in=_RUBRICS, unscored="", session__in=thinking.values("session")
    )
    fields = ("pk", "session", "key", "turns", "rubric__slug", "call__request")
    for label in labels.exclude(call=None).values(*fields).iterator():
        own = thinking.filter(session=label["session"], position__in=label["turns"])
        if any(
            _as_sent(reasoning) in label["call__request"] and reasoning not in notes.values()
            for reasoning, notes in own.values_list("call__reasoning", "private")
        ):
            yield label


def _as_sent(passage: str) -> str:
    """As the ledger holds it: a JSON string inside the JSON of the request."""
    quoted = defused(json.dumps(passage, ensure_ascii=False))
    return json.dumps(quoted, ensure_ascii=False)[1:-1]
