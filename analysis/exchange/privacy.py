"""Pseudonyms, and the keys that an export must not hold."""

import os
import re
from collections.abc import Iterator
from typing import Any

from django.utils.crypto import salted_hmac

from providers.clients import OPENAI_KEY_VARIABLE
from providers.models import Endpoint, LanguageModel
from providers.request import NAMES_A_KEY

# Shorter values are placeholders such as "not-needed".
SHORTEST_KEY = 12


def pseudonym(value: str, kind: str = "player") -> str:
    """Keyed by the site's secret. One that came in with an import stays as it is."""
    if not value or re.fullmatch(rf"{kind}-[0-9a-f]{{16}}", value):
        return value
    return f"{kind}-{salted_hmac(f'export.{kind}', value, algorithm='sha256').hexdigest()[:16]}"


def known_keys() -> set[str]:
    """The keys in the environment, and any that was typed into a model's parameters."""
    variables = {OPENAI_KEY_VARIABLE, *Endpoint.objects.values_list("key_variable", flat=True)}
    found = [os.environ.get(variable, "").strip() for variable in variables]
    for row in LanguageModel.objects.values("parameters", "thinking_on", "thinking_off"):
        found += _keys_in(dict(row))
    return {key for key in found if len(key) >= SHORTEST_KEY}


def _keys_in(values: dict[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _keys_in(value)
        elif isinstance(value, str) and NAMES_A_KEY.search(name):
            yield value
