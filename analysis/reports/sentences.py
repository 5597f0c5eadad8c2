from typing import Any, Self


class Sentence(str):
    """English that remembers how it was put together, so that a public page can translate it."""

    wording: str
    values: dict[str, str]

    @classmethod
    def of(cls, wording: str, /, **values: str) -> Self:
        sentence = cls(wording % values)
        sentence.wording, sentence.values = wording, values
        return sentence


def taken_apart(text: str) -> str | dict[str, Any]:
    """As JSON can hold it."""
    if not (text and isinstance(text, Sentence)):
        return text
    values = {name: taken_apart(value) for name, value in text.values.items()}
    return {"wording": text.wording, "values": values}
