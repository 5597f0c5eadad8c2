import re
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator

RESERVED_PARAMETERS = {
    "input",
    "max_completion_tokens",
    "max_output_tokens",
    "max_tokens",
    "messages",
    "model",
    "n",
    "response_format",
    "stream",
    "stream_options",
    "system",
}

validate_variable_name = RegexValidator(
    r"^[A-Z_][A-Z0-9_]*\Z",
    "Give the name of an environment variable, such as GROQ_API_KEY, never the key itself.",
)


def tidy_base_url(url: str) -> str:
    """People often paste the whole route from a provider's example."""
    return re.sub(
        r"/(chat/completions|(?<=/v1/)(messages|responses))$", "", url.strip().rstrip("/")
    )


def origin_of(url: str) -> str:
    """The scheme, the host and any unusual port; "" if it is no web address."""
    try:
        parts = urlsplit(url)
        usual, port, host = {"http": 80, "https": 443}[parts.scheme], parts.port, parts.hostname
    except (ValueError, KeyError):
        return ""
    if not host:
        return ""
    origin = f"{parts.scheme}://[{host}]" if ":" in host else f"{parts.scheme}://{host}"
    return origin if port in (None, usual) else f"{origin}:{port}"


def same_origin(url: str, other: str) -> bool:
    return origin_of(url) == origin_of(other) != ""


def is_this_machine(url: str) -> bool:
    try:
        if (host := urlsplit(url).hostname or "") == "localhost":
            return True
        return (address := ip_address(host)).is_loopback or address.is_unspecified
    except ValueError:
        return False


def validate_base_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or not url.isprintable() or " " in url:
        raise ValidationError("Give a full address, such as http://localhost:11434/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValidationError(
            "Leave passwords and anything after ? or # out of the address. "
            "A key belongs in an environment variable."
        )


def validate_parameters(parameters: Any) -> None:
    if not isinstance(parameters, dict):
        raise ValidationError('Give a JSON object, such as {"top_p": 0.9}.')
    if reserved := sorted(RESERVED_PARAMETERS & parameters.keys()):
        raise ValidationError(f"Rogue sets these itself: {', '.join(reserved)}.")
