"""Names the many ways in which providers report the same few failures."""

import contextlib
import re
import time
from email.utils import parsedate_to_datetime
from types import ModuleType
from typing import Any

import httpx2

from providers.errors import MAX_MESSAGE_CHARS, Kind, ProviderError
from providers.keys import ACCOUNTS
from providers.text import SHORTEST_SECRET, storable

# Gateways pass on one another's errors, so every provider's words are looked for on every route.
_BY_WORDS = {
    Kind.OUT_OF_CREDIT: r"insufficient_quota|credit_balance_exhausted|_spend_limit_(exceed|reach)"
    r"|organization_usage_limit_exceeded|credit balance is too low|billing_error|API usage limits"
    r"|prepayment credits|spend(ing)? cap|Key limit exceeded",
    Kind.CONTEXT: r"exceed_context_size|context_length_exceeded|maximum context length"
    r"|context (size|window)|prompt is too long|input token count .*exceeds",
    Kind.FILTERED: r"content_filter|content filtering|_policy_violation|(bio|cyber)_policy"
    r"|invalid_prompt|requires moderation|Content Exists Risk",
    Kind.AUTH: r"invalid_api_key|api key not valid|pass a valid api key",
    Kind.NOT_FOUND: r"Unexpected endpoint or method",
    Kind.RATE_LIMIT: r"rate_limit_(error|exceeded)",
}
_BY_STATUS = {
    401: Kind.AUTH,
    402: Kind.OUT_OF_CREDIT,
    403: Kind.AUTH,
    404: Kind.NOT_FOUND,
    405: Kind.NOT_FOUND,
    408: Kind.TIMEOUT,
    409: Kind.SERVER,
    413: Kind.CONTEXT,
    429: Kind.RATE_LIMIT,
}


class Overlong(httpx2.ReadError):
    """A response that was given up for its size."""


class BadProxy(httpx2.ProxyError):
    """The environment names a proxy of a kind that cannot be used."""


def from_exception(error: Exception, sdk: ModuleType, *, started: bool) -> ProviderError:
    """Both SDKs give their errors the same names. `started`: the provider had begun to answer."""
    if isinstance(cause := error.__cause__, Overlong) or isinstance(cause := error, Overlong):
        return ProviderError(Kind.PROTOCOL, str(cause))
    if isinstance(error, BadProxy):
        return ProviderError(Kind.CONNECTION, str(error))
    if isinstance(error, sdk.APITimeoutError | httpx2.TimeoutException):
        return ProviderError(Kind.TIMEOUT, "The provider went silent.")
    if isinstance(error, sdk.APIConnectionError | httpx2.HTTPError):
        if started:
            return ProviderError(Kind.CUT, "The connection broke in mid-reply.")
        return ProviderError(Kind.CONNECTION, f"No connection: {error.__cause__ or error!r}")
    if isinstance(error, sdk.APIStatusError) and not started:
        fault = from_body(error.body or error.message, error.status_code)
        fault.retry_after = _retry_after(error.response.headers) or fault.retry_after
        return fault
    if isinstance(error, sdk.APIError):
        return from_body(error.body or error.message)
    return ProviderError(Kind.CUT, "The reply broke off in data that is not JSON.")


def from_body(body: Any, status: int | None = None) -> ProviderError:
    """An error inside a 200 has no status of its own, but may carry one as its code."""
    # Gemini wraps its error in a list, and Anthropic in an object.
    if isinstance(body, list) and len(body) == 1:
        body = body[0]
    if isinstance(body, dict) and isinstance(body.get("error"), dict):
        body = body["error"]
    details = body if isinstance(body, dict) else {}
    if status is None and re.fullmatch(r"[45]\d\d", str(details.get("code"))):
        status = int(details["code"])
    labels = [str(details[name]) for name in ("type", "code", "param") if details.get(name)]
    message = str(details.get("message") or body)
    # OpenRouter's message is only "Provider returned error".
    if isinstance(metadata := details.get("metadata"), dict) and metadata.get("raw"):
        message = f"{message}: {metadata['raw']}"
    if labels:
        message = f"[{', '.join(labels)}] {message}"
    # Gemini says how long to wait in words, not in a header.
    wait = re.search(r"retry in (\d{1,5}(?:\.\d+)?)s", message)
    return ProviderError(
        _kind(f"{message} {details.get('details', '')}", status or 500),
        f"HTTP {status}: {message}" if status else message,
        retry_after=float(wait[1]) if wait else 0,
    )


def scrubbed(error: ProviderError, key: str) -> ProviderError:
    """The error as it may be logged and stored: providers echo keys and whole pages."""
    message = storable(str(error))
    # A very short key is a placeholder such as "x", and replacing it would garble the message.
    if len(key) >= 6:
        message = message.replace(key, "[key]")
    for account in ACCOUNTS.values():
        for value in account.custom_headers.values():
            if len(value) >= SHORTEST_SECRET:
                message = message.replace(value, "[header]")
    if error.kind != Kind.CRASH:  # A traceback keeps its lines.
        message = " ".join(message.split())[:MAX_MESSAGE_CHARS]
    return ProviderError(error.kind, message, retry_after=error.retry_after)


def _kind(message: str, status: int) -> Kind:
    for kind, words in _BY_WORDS.items():
        if re.search(words, message, re.IGNORECASE):
            return kind
    if status >= 500:
        return Kind.SERVER
    return _BY_STATUS.get(status, Kind.BAD_REQUEST if status >= 400 else Kind.PROTOCOL)


def _retry_after(headers: httpx2.Headers) -> float:
    for name, a_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", header := headers.get(name, "")):
            return float(header) / a_second
    with contextlib.suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(header).timestamp() - time.time())
    return 0
