"""Codes that a person writes down and types in later."""

import re
import secrets

from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from limits import parse

from games import rate_limits

# Crockford's base 32, which has no two signs that look alike. Twelve of them hold 60 bits.
_SIGNS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LENGTH = 12
_MISREAD = str.maketrans("OIL", "011")
TRIES_PER_ADDRESS = parse("60 per 10 minutes")


def new() -> str:
    return _of(secrets.token_bytes(_LENGTH))


def signed(purpose: str, value: object) -> str:
    """The same each time, and known only to this site."""
    return _of(salted_hmac(purpose, str(value), algorithm="sha256").digest()[:_LENGTH])


def typed(request: HttpRequest) -> str:
    """The posted code, however it is spaced. Raises a Refusal after too many tries."""
    rate_limits.count(TRIES_PER_ADDRESS, rate_limits.network_of(request.META["REMOTE_ADDR"]))
    given = request.POST.get("code", "").upper().translate(_MISREAD)
    return _grouped(re.sub(r"[^0-9A-Z]", "", given))


def _of(random: bytes) -> str:
    return _grouped("".join(_SIGNS[byte % len(_SIGNS)] for byte in random))


def _grouped(signs: str) -> str:
    return "-".join(signs[at : at + 4] for at in range(0, len(signs), 4))
