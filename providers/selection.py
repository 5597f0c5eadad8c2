"""Which model plays: OPENAI_*'s, the admin's default, another key's, or the embedded one."""

import contextlib
import hashlib
import re
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.db.models import QuerySet

from providers.apis import api_of
from providers.embedded import names, server, store
from providers.embedded.errors import EmbeddedUnavailable
from providers.embedded.weights import weights_hash
from providers.keys import ANTHROPIC, GEMINI, OPENAI, Account
from providers.models import Briefing, Endpoint, LanguageModel
from providers.validators import validate_base_url

# What a model can do, by a word in its name or path. The first match counts.
_FAMILIES: dict[str, dict[str, Any]] = {
    "smollm3": {"briefing": Briefing.INFORMED, "is_small": True, "languages": "en it fr es de pt"},
    "smollm": {"briefing": Briefing.COVER_ONLY, "is_small": True, "languages": "en"},
}
# How each maker's model IDs look. No file or hub model looks so.
_MODEL_IDS = {ANTHROPIC: r"claude-[\w.-]+(?<!\.gguf)", GEMINI: r"gem(ini|ma)-[\w.-]+(?<!\.gguf)"}


class NoModel(ImproperlyConfigured):
    """The settings name no model that could play."""


def default_model() -> LanguageModel:
    """The model for a new game, with its endpoint. Rows are made once; edits to them are kept."""
    account = _account()
    if account is not OPENAI and (chosen := _chosen_in_admin().first()):
        return chosen
    return _environment_model(account) if account else embedded_model()


def environment_decides() -> bool:
    """Whether the environment's model overrules the admin's default."""
    return _account() is OPENAI


def uses_embedded() -> bool:
    return _account() is None and not _chosen_in_admin().exists()


def embedded_model() -> LanguageModel:
    # It works through a queue on a few cores, in silence.
    patience = {"deadline_seconds": 300, "silence_seconds": 300, "calls_at_once": 2}
    endpoint = _find_or_add(Endpoint.objects.all(), "embedded", {"is_embedded": True}, patience)
    model_id = names.model_name()
    defaults: dict[str, Any] = {
        "context_tokens": names.CONTEXT_TOKENS,
        "input_price": 0,
        "output_price": 0,
    }
    defaults |= next((row for word, row in _FAMILIES.items() if word in model_id.lower()), {})
    model = _model(endpoint, model_id, defaults)
    if model.context_tokens > names.CONTEXT_TOKENS:
        model.context_tokens = names.CONTEXT_TOKENS
        model.save(update_fields=["context_tokens"])
    return model


def weights_of(model: LanguageModel) -> str:
    """The SHA-256 of an embedded model's file, or "" if it is unknown. Nothing is fetched."""
    if not model.is_embedded:
        return ""
    address = server.address()
    if address and address.model == model.model_id:
        return address.weights
    with contextlib.suppress(EmbeddedUnavailable, OSError):
        if path := store.stored_file(model.model_id):
            return weights_hash(path)
    # The file was deleted, or is on a worker's machine, so the last one that answered stands.
    known = model.calls.exclude(weights="").order_by("pk").values_list("weights", flat=True)
    return known.last() or ""


def _account() -> Account | None:
    """Whose variables name a model. ROGUE_MODEL picks among several keys, or rules one out."""
    if OPENAI.chosen_url:
        return OPENAI
    others, name = [account for account in _MODEL_IDS if account.has_key], settings.ROGUE_MODEL
    if named := [account for account in others if re.fullmatch(_MODEL_IDS[account], name)]:
        return named[0]
    if OPENAI.has_key:
        return OPENAI
    return next((account for account in others if account.chosen_url or not name), None)


def _chosen_in_admin() -> QuerySet[LanguageModel]:
    models = LanguageModel.objects.of_the_site().select_related("endpoint")
    return models.filter(is_default=True, endpoint__is_embedded=False)


def _environment_model(account: Account) -> LanguageModel:
    base_url, variable = account.home, account.variable("BASE_URL")
    try:
        validate_base_url(base_url)
    except ValidationError as error:
        raise NoModel(f"{variable}: {error.messages[0]}") from None
    if account is OPENAI and base_url != OPENAI.usual_url and not settings.ROGUE_MODEL:
        raise NoModel(
            f"{variable} is set, so ROGUE_MODEL must name one of that server's models, "
            "as in ROGUE_MODEL=qwen3:8b."
        )
    key_variable = account.key_variable if account.has_key else ""
    identity = {"base_url": base_url, "key_variable": key_variable, "study": ""}
    # OPENAI_BASE_URL is the usual way to name anybody's server.
    provider = {} if account is OPENAI else {"provider": account.provider}
    endpoint = _find_or_add(Endpoint.objects.all(), urlsplit(base_url).netloc, identity, provider)
    model_id = settings.ROGUE_MODEL or api_of(LanguageModel(endpoint=endpoint)).default_model
    unsaved = LanguageModel(endpoint=endpoint, model_id=model_id)
    return _model(endpoint, model_id, api_of(unsaved).first_settings())


def _model(endpoint: Endpoint, model_id: str, defaults: dict[str, Any]) -> LanguageModel:
    rows = LanguageModel.objects.select_related("endpoint")
    identity = {"endpoint": endpoint, "model_id": model_id}
    return _find_or_add(rows, re.split(r"[/\\]", model_id)[-1], identity, defaults)


def slug_of(label: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", label.lower())[:40].strip("-") or "model"


def _find_or_add(
    rows: QuerySet[Any], label: str, identity: dict[str, Any], defaults: dict[str, Any]
) -> Any:
    if row := rows.filter(**identity).order_by("pk").first():
        return row
    name = slug_of(label)
    while True:
        # The unique name settles a race between two first games.
        row, _ = rows.get_or_create(name=name, defaults=identity | defaults)
        if all(getattr(row, field) == value for field, value in identity.items()):
            return row
        name = f"{name[:40]}-{hashlib.sha256(f'{name}{identity}'.encode()).hexdigest()[:6]}"
