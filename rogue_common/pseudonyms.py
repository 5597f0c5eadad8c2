"""Stable names for people, private cases and private hosts, which say nothing of them."""

import re

from django.utils.crypto import salted_hmac

PATTERN = "(?:player|user|case|endpoint)-[0-9a-f]{16}"


def pseudonym(value: str, kind: str = "player") -> str:
    """A pseudonym is keyed by the site's secret. One that came with an import stays as it is."""
    if not value or re.fullmatch(rf"{kind}-[0-9a-f]{{16}}", value):
        return value
    return f"{kind}-{salted_hmac(f'export.{kind}', value, algorithm='sha256').hexdigest()[:16]}"
