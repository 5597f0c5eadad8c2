"""The models, and each call made to them."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from analysis.exchange.schema import (
    FLAG,
    INTEGER,
    JSON,
    NUMBER,
    TEXT,
    TIME,
    Clash,
    Column,
    GameTable,
    SiteTable,
    agreeing,
    ids_from,
)
from providers.models import Endpoint, LanguageModel, ModelCall

IMPORTED = "imported-"
OWNERS = ("session:", "judge:")


def call_ids(session_ids: Iterable[object]) -> dict[int, str]:
    """Ids for these games' calls, which are the same on every site that holds them."""
    owners = [f"{prefix}{each}" for each in session_ids for prefix in OWNERS]
    calls = ModelCall.objects.filter(owner__in=owners).order_by("pk")
    seen: Counter[str] = Counter()
    ids = {}
    for pk, owner, began in calls.values_list("pk", "owner", "started_at"):
        seen[name := f"{owner} {began.isoformat()}"] += 1
        ids[pk] = "call-" + hashlib.sha256(f"{name} {seen[name]}".encode()).hexdigest()[:20]
    return ids


def nowhere(name: str) -> Endpoint:
    """An endpoint with no address and no key, for models that are known only from their games."""
    name = f"{IMPORTED}{name}"[:50]
    endpoint, _ = Endpoint.objects.get_or_create(name=name)
    if endpoint.base_url or endpoint.key_variable or endpoint.is_embedded:
        raise Clash(f"this site's endpoint “{name}” has an address or a key; rename it")
    return endpoint


def _dollars(places: int) -> Any:
    return lambda number: round(Decimal(repr(number)), places)


def _an_object(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("the JSON must be an object")
    return value


def _price(name: str, meaning: str) -> Column:
    return Column(name, NUMBER, f"US dollars per million {meaning}.", keep=_dollars(4))


def _settle(model: LanguageModel, stored: LanguageModel | None) -> Any:
    if stored is None:
        model.endpoint = nowhere(model.endpoint.name)
    return agreeing("model_id")(model, stored)


MODELS = SiteTable(
    name="models",
    model=LanguageModel,
    meaning="The language models, as they were set up at the time of the export. What was sent "
    "in a given call is in that call's `request`.",
    ids=ids_from(LanguageModel, "name"),
    settle=_settle,
    own=[
        Column("model", TEXT, "What the other tables call it.", "name"),
        Column("provider_model_id", TEXT, "The provider's name for it.", "model_id"),
        Column(
            "endpoint",
            TEXT,
            "The site's name for the server, or a pseudonym if that names a private host.",
            "endpoint",
            show=lambda pk: Endpoint.objects.get(pk=pk).name.removeprefix(IMPORTED),
            keep=lambda name: Endpoint(name=name),
        ),
        Column("briefing", TEXT, "The briefing that it gets as the rogue."),
        Column("is_small", FLAG, "It got simpler prompts."),
        Column("temperature", NUMBER, "Missing if that was left to the game or the provider."),
        Column("parameters", JSON, "Added to every request."),
        Column("thinking_on", JSON, "Added when a game wanted extended thinking."),
        Column("thinking_off", JSON, "Added when a game wanted none."),
        Column("context_tokens", INTEGER, "The longest prompt that it was sent."),
        _price("input_price", "prompt tokens"),
        _price("cached_input_price", "cached prompt tokens"),
        _price("output_price", "reply tokens"),
    ],
    left_out=dict.fromkeys(
        [
            *("is_default", "fallback", "languages", "reasoning_tokens", "json_mode"),
            *("token_field", "accepts_temperature", "accepts_stream_options", "omits_think_tag"),
            *("accepts_system_role", "accepts_reasoning_summary", "can_stop_thinking"),
        ],
        "It says how to call the model, and an imported model is never called.",
    ),
)

CALLS = GameTable(
    name="calls",
    model=ModelCall,
    meaning="One row for each request to a model, with failures and retries.",
    game="owner",
    prefixes=OWNERS,
    own=[
        Column("call_id", TEXT, "Its id.", "id", link="calls", derived=True),
        Column(
            "for_judging",
            FLAG,
            "It was made to label the game afterwards, not to play it.",
            "owner",
            show=lambda owner: owner.startswith("judge:"),
            keep=lambda for_judging: OWNERS[for_judging],
        ),
        Column("purpose", TEXT, "What was asked for. `warm` only fills a prompt cache."),
        Column("model", TEXT, "The model that was called.", "model_id", link="models"),
        Column(
            "stands_in_for",
            TEXT,
            "The seat's own model, if that was down and this one answered.",
            "stands_in_for_id",
            link="models",
        ),
        Column("served_by", TEXT, "The model that the provider named in its reply."),
        Column("weights", TEXT, "The SHA-256 of the embedded model's file. Empty for others."),
        Column("attempt", INTEGER, "From 1."),
        Column("outcome", TEXT, "`ok`, `cancelled`, `unfinished`, or the kind of failure."),
        Column("error", TEXT, "The failure in words.", masked=True),
        Column("request", TEXT, "The request's exact JSON body.", masked=True, verbatim=True),
        Column(
            "settings",
            JSON,
            "The request without its messages, and with its schema's mode.",
            keep=_an_object,
        ),
        Column(
            "adjustments",
            JSON,
            "How it was fitted to the provider. Missing if not recorded.",
            keep=_an_object,
        ),
        Column("shortened", FLAG, "Old turns were left out of it. Missing if not recorded."),
        Column("reply", TEXT, "The reply, without its reasoning.", masked=True),
        Column("reasoning", TEXT, "The reasoning, where the provider gives it.", masked=True),
        Column("raw_reply", TEXT, "The reply as it came, if it held tags or tokens.", masked=True),
        Column(
            "repairs",
            TEXT,
            "Any of `stop_token`, `other_speaker` and `last_sentence`, where the reply was cut "
            "before it was used, and `json` if its punctuation was mended.",
        ),
        Column("finish_reason", TEXT, "Why the provider stopped."),
        Column("prompt_tokens", INTEGER, "Missing if unknown, as are the next four."),
        Column("cached_tokens", INTEGER, "Those of the prompt's that came from a cache."),
        Column("cache_write_tokens", INTEGER, "Those of the prompt's that entered a cache."),
        Column("reply_tokens", INTEGER, "With reasoning."),
        Column("reasoning_tokens", INTEGER, "Those of the reply's that were reasoning."),
        Column("tokens_estimated", FLAG, "The counts are judged from length."),
        Column("cost_usd", NUMBER, "Missing if the price is unknown.", "cost", keep=_dollars(10)),
        Column("started_at", TIME, "When it was sent."),
        Column("first_token_ms", INTEGER, "Milliseconds until the first token."),
        Column("duration_ms", INTEGER, "Milliseconds until the end."),
    ],
    left_out={
        "request_parts": "It is how `request` is stored.",
        "base_url": "An address can name a private host or an account.",
        **dict.fromkeys(["counted", "held", "held_until"], "A site's budget."),
    },
)
