"""The checks now in force. Each process keeps them for a few seconds, so a move costs no query."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from moderation import provider_api
from moderation.contact_attempts import way_to_reach
from moderation.models import Policy, Term
from moderation.terms import TermList
from providers.clients import OPENAI_URL
from providers.models import Endpoint, LanguageModel
from providers.recent import Recent
from providers.selection import default_model
from providers.text import storable


class Screen:
    def __init__(self) -> None:
        policy = Policy.load()
        self.for_minors = policy.for_minors
        terms = list(Term.objects.filter(minors_only__in={False, self.for_minors}))
        self._terms = {
            code: TermList(term.text for term in terms if term.language in ("", code))
            for code in ("", *dict(settings.LANGUAGES))
        }
        endpoint = policy.endpoint or _openai_if_in_use()
        self.model = (
            LanguageModel(endpoint=endpoint, model_id=policy.model_id) if endpoint else None
        )

    def listed_term(self, text: str, language: str) -> str:
        return self._terms.get(language, self._terms[""]).find(text)

    def contact(self, text: str) -> str:
        return way_to_reach(text) if self.for_minors else ""

    async def objection(self, text: str, language: str) -> str:
        """Why others should not see this text, or "". Raises provider_api.Unanswered."""
        if term := self.listed_term(text, language):
            return f"listed term: {term}"
        if self.contact(text):
            return "contact details or a link"
        if self.model and text.strip():
            return ", ".join(await provider_api.categories(self.model, text))
        return ""


_screen = Recent(Screen, seconds=5)
current, acurrent, forget = _screen.read, _screen.aread, _screen.forget


def is_for_minors(**signal: Any) -> bool:
    return current().for_minors


def text_of(value: object) -> str:
    """Every distinct string in a JSON value, one a line."""
    return storable("\n".join(dict.fromkeys(_strings(value))))


def _strings(value: object) -> Iterator[str]:
    pending = [value]
    while pending:
        match pending.pop():
            case str() as text if text:
                yield text
            case Mapping() as mapping:
                pending.extend(reversed(list(mapping.values())))
            case list() | tuple() as items:
                pending.extend(reversed(items))


def _openai_if_in_use() -> Endpoint | None:
    with contextlib.suppress(ImproperlyConfigured):
        if Endpoint.objects.filter(base_url=OPENAI_URL).exists():
            endpoint = default_model().endpoint
            return endpoint if endpoint.base_url == OPENAI_URL else None
    return None
