"""The makers' usual variables. A key, and whatever else names an account, has one home."""

import os
from dataclasses import dataclass

from django.conf import settings

from providers.models import Provider
from providers.validators import same_origin, tidy_base_url

# Rogue sets these itself.
_OUR_HEADERS = {"authorization", "content-type", "anthropic-version"}


@dataclass(frozen=True)
class Account:
    provider: Provider
    usual_url: str

    def variable(self, ending: str) -> str:
        return f"{self.provider.upper()}_{ending}"

    @property
    def key_variable(self) -> str:
        return self.variable("API_KEY")

    @property
    def has_key(self) -> bool:
        return bool(os.environ.get(self.key_variable, "").strip())

    @property
    def chosen_url(self) -> str:
        return tidy_base_url(getattr(settings, self.variable("BASE_URL")))

    @property
    def home(self) -> str:
        return self.chosen_url or self.usual_url

    @property
    def custom_headers(self) -> dict[str, str]:
        """The maker's SDK adds these to every request, wherever that goes."""
        lines = os.environ.get(self.variable("CUSTOM_HEADERS"), "").split("\n")
        pairs = (line.split(":", 1) for line in lines if ":" in line)
        return {name.strip(): value.strip() for name, value in pairs}

    def headers_not_for(self, base_url: str) -> list[str]:
        if same_origin(base_url, self.home):
            return []
        return [name for name in self.custom_headers if name.lower() not in _OUR_HEADERS]


OPENAI = Account(Provider.OPENAI, "https://api.openai.com/v1")
ANTHROPIC = Account(Provider.ANTHROPIC, "https://api.anthropic.com")
GEMINI = Account(Provider.GEMINI, "https://generativelanguage.googleapis.com/v1beta/openai")
ACCOUNTS = {account.key_variable: account for account in (OPENAI, ANTHROPIC, GEMINI)}
