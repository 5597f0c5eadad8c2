"""The one rule for what leaves the site: secrets are blanked, and contact details masked.

Exports, reports, findings, sheets and logs all go through it. The settings import this, so it may
not import models. `analysis/privacy.py` adds what the database knows.
"""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from urllib.parse import unquote

from django.conf import settings

from rogue_common import pseudonyms
from rogue_common.contacts import BLOCK, without_contacts

# Shorter values are placeholders such as "not-needed", or words that a player may well type.
SHORTEST_SECRET = 12
URL_PASSWORD = re.compile(r"(://[^/:@\s]*:)(\S{1,300})(?=@)")
UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"

_SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSW", re.IGNORECASE)
# Not every name that ends so: a judge's question may well be called `kept_secret`.
_SECRET_NAMES = (
    "(?:api|access|auth|client|secret|subscription)[_-]?(?:key|token|secret)"
    "|(?<!_)password|authorization|(?:completion|declined|interrupted|left_over)_code|return_url"
)
# How those names end. Looking for these first is many times faster than `_NAMED` on a long prompt.
_ENDINGS = [
    re.compile(rf"""{ending}\\*["']?\s*[=:]""")
    for ending in ("key", "token", "secret", "password", "authorization", "_code", "_url")
]
# In TOML, JSON, JSON within JSON or a sentence, and perhaps cut short. An address keeps its scheme,
# so that its plan can still be read.
_NAMED = re.compile(
    rf"""( (?:{_SECRET_NAMES}) \\*["']? \s*[=:]\s* \\*("{{3}}|'{{3}}|["']) \n?
           (?:https://)? )
         ( (?:(?!\2)[^\\\n])* )""",
    re.VERBOSE | re.IGNORECASE,
)
_QUOTED = re.compile(
    r"""  "{3}.*?"{3} | '{3}.*?'{3} | "(?:[^"\\\n]|\\.)*+" | (?<!\w)'[^'\n]*' | \#[^\n]*""",
    re.VERBOSE | re.DOTALL,
)
# Ids, digests, commits and dated names such as a model's: their digits are not phone numbers.
_DATED = r"[a-z]+(?:[-.]\d{1,2}){0,2}-20\d\d[01]\d[0-3]\d"
_IDS = re.compile(
    rf"(\b(?:{UUID}|{pseudonyms.PATTERN}|[0-9a-f]{{64}}|[0-9a-f]{{40}}|{_DATED})\b(?![@.]\w))"
)
_AROUND_AN_AT = re.compile(r"(?<!\S)\S*[@＠]\S*")


def blocks(secret: str) -> str:
    """The blocks are as long as the secret, so that spans still point at the same words."""
    return BLOCK * len(secret)


def process_secrets(shortest: int = SHORTEST_SECRET) -> set[str]:
    found = {settings.SECRET_KEY}
    for name, value in os.environ.items():
        if _SECRET_VARIABLE.search(name):
            found.add(value.strip())
        if in_url := URL_PASSWORD.search(value):
            found |= {in_url[2], unquote(in_url[2])}
    return {secret for secret in found if len(secret) >= shortest}


class Redaction:
    """Secrets always go. Personal details stay only if `mask` is turned off.

    `figures`, `settings` and `words` differ only in where digits are taken for a phone number.
    """

    def __init__(
        self,
        secrets: Iterable[str],
        *,
        aliases: Mapping[str, str] | None = None,
        mask: bool = True,
        blank: Callable[[str], str] = blocks,
    ) -> None:
        self.mask, self._blank = mask, blank
        self._secrets = sorted(secrets, key=len, reverse=True)
        self._aliases = aliases or {}

    def figures(self, text: str) -> str:
        """Redacts the site's own wording, whose digits are figures, seeds and hashes."""
        text = self.without_secrets(text)
        if self.mask and ("@" in text or "＠" in text):
            return _AROUND_AN_AT.sub(lambda found: without_contacts(found[0]), text)
        return text

    def settings(self, text: str) -> str:
        """Redacts JSON, TOML and sentences that quote them, and leaves their numbers readable."""
        text = self.figures(text)
        if self._masked(text) == text:
            return text
        return _QUOTED.sub(lambda found: self._masked(found[0]), text)

    def words(self, text: str) -> str:
        """Redacts what a person or a model wrote."""
        return self._masked(self.without_secrets(text))

    def _masked(self, text: str) -> str:
        if not self.mask or without_contacts(text) == text:
            return text
        parts = _IDS.split(text)
        parts[::2] = map(without_contacts, parts[::2])
        return "".join(parts)

    def without_secrets(self, text: str) -> str:
        for secret in self._secrets:
            if secret in text:
                text = text.replace(secret, self._blank(secret))
        for name, alias in self._aliases.items():
            if name in text:
                # A name of letters alone is also a word, unless it is said to be an endpoint's.
                before = r"(endpoint\W{1,6})" if name.isalpha() else r"()(?<![\w-])"
                text = re.sub(rf"{before}{re.escape(name)}(?![\w-])", rf"\g<1>{alias}", text)
        return self.by_name(text)

    def by_name(self, text: str) -> str:
        """Blanks whatever is set under a name such as `api_key`, however short or long gone."""
        lower = text.lower()
        if ("=" in text or ":" in text) and any(ending.search(lower) for ending in _ENDINGS):
            text = _NAMED.sub(lambda found: found[1] + (found[3] and self._blank(found[3])), text)
        return text
