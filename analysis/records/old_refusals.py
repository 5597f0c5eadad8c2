"""Release 0.1.0 asked again after a refusal in prose, and stored what came next as a move."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator

from providers import refusals
from providers.errors import Kind
from providers.json_reply import prose_before
from providers.models import ModelCall
from providers.text import defused


def calls_that_refused(owners: Collection[str]) -> Iterator[tuple[str, int]]:
    """The owner and id of each refusal that passed for a bad reply, and of each call after it."""
    bad = ModelCall.objects.filter(owner__in=owners, outcome=Kind.BAD_REPLY.value)
    # Today's calls record their adjustments, and their refusals are not asked again.
    replies = bad.filter(adjustments__isnull=True).values_list("owner", "reply")
    troubled = {owner for owner, reply in replies if _declines(reply)}
    calls = ModelCall.objects.filter(owner__in=troubled).order_by("pk")
    # By owner, the replies that were a refusal or followed one.
    tainted: dict[str, set[str]] = defaultdict(set)
    for pk, owner, outcome, request, reply in calls.values_list(
        "pk", "owner", "outcome", "request", "reply"
    ):
        is_bad = outcome == Kind.BAD_REPLY.value
        if (is_bad and _declines(reply)) or _corrected(request) in tainted[owner]:
            if is_bad:
                tainted[owner].add(defused(reply).strip())
            yield owner, pk


def _declines(reply: str) -> bool:
    return refusals.for_a_form(prose_before(reply))


def _corrected(request: str) -> str | None:
    """The reply that a request quotes before its correction, if it has one."""
    try:
        quoted = json.loads(request)["messages"][-2]
        return str(quoted["content"]).strip() if quoted["role"] == "assistant" else None
    except (ValueError, LookupError, TypeError):
        return None
