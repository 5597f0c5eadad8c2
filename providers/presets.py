"""First settings for a model, from what is known of its provider."""

import copy
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit

from providers.models import JsonMode, TokenField
from providers.quirks import REASONING_TOKENS

OLLAMA_PORT = 11434
OPENAI_MODEL = "gpt-6-luna"

_OPENAI = {"token_field": TokenField.MAX_COMPLETION_TOKENS, "context_tokens": 128_000}
_BY_HOST: dict[str, dict[str, Any]] = {
    "api.openai.com": _OPENAI,
    "openai.azure.com": _OPENAI,
    "api.anthropic.com": {"json_mode": JsonMode.PROMPT, "context_tokens": 200_000},
    "api.deepseek.com": {"json_mode": JsonMode.OBJECT, "reasoning_tokens": REASONING_TOKENS},
    "generativelanguage.googleapis.com": {
        "reasoning_tokens": REASONING_TOKENS,
        "context_tokens": 128_000,
    },
}
# Their names say nothing about a site. Azure's hosts are not among them: each names an account.
PUBLIC_HOSTS = {*_BY_HOST, "openrouter.ai"}
_OLLAMA = {"context_tokens": 4096, "thinking_off": {"reasoning_effort": "none"}}
_OPENAI_MODEL = _OPENAI | {
    # It thinks by default, which would keep a player waiting.
    "parameters": {"reasoning_effort": "none"},
    "thinking_on": {"reasoning_effort": "medium"},
    "reasoning_tokens": REASONING_TOKENS,
    "input_price": Decimal("0.10"),
    "cached_input_price": Decimal("0.01"),
    "output_price": Decimal("0.50"),
}


def preset_for(base_url: str, model_id: str) -> dict[str, Any]:
    return copy.deepcopy(_preset(base_url, model_id))


def _preset(base_url: str, model_id: str) -> dict[str, Any]:
    parts = urlsplit(base_url)
    if (parts.hostname, model_id) == ("api.openai.com", OPENAI_MODEL):
        return _OPENAI_MODEL
    for host, preset in _BY_HOST.items():
        if f".{parts.hostname}".endswith(f".{host}"):
            return preset
    return _OLLAMA if parts.port == OLLAMA_PORT else {}
