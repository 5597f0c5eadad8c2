from providers.reasoning import CONTROL_TOKEN, THINK_TAG

_HARMLESS_BRACKETS = str.maketrans("<>[]◁▷", "‹›⟦⟧‹›")
# A shorter key is a placeholder such as "ollama", which a reply may well hold.
SHORTEST_SECRET = 12
_TELLTALE = 8


def storable(text: str) -> str:
    """The text without NUL or lone surrogates, which PostgreSQL and UTF-8 refuse."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "")


def without_key(text: str, key: str) -> str:
    """A reply without its endpoint's key, or the start of it at the end of a reply so far."""
    if len(key) < SHORTEST_SECRET or key[:_TELLTALE] not in text:
        return text
    text = text.replace(key, "[key]")
    begun = text.rfind(key[:_TELLTALE])
    return f"{text[:begun]}[key]" if begun >= 0 and key.startswith(text[begun:]) else text


def defused(text: str) -> str:
    """The text with chat control tokens turned into look-alikes that a tokenizer reads as text."""
    text = storable(text)
    for pattern in (CONTROL_TOKEN, THINK_TAG):
        text = pattern.sub(lambda token: token[0].translate(_HARMLESS_BRACKETS), text)
    return text
