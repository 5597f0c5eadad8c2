"""What changed between two states of a case, word by word."""

import difflib
import re
from dataclasses import dataclass

from scenarios.case import Case, Fact

LABELS = {
    "title": "Title",
    "teaser": "Teaser",
    "language": "Language",
    "question_budget": "Questions for each agent",
    "situation": "Situation",
    "truthful_brief": "Honest agent’s brief",
    "deceptive_brief": "Rogue’s brief",
    "strategy": "Deception strategy",
    "leads": "Suggested questions",
    "facts": "Fact sheet",
}


@dataclass(frozen=True)
class Difference:
    """`pieces` are ("same" | "removed" | "added", text), in reading order."""

    label: str
    pieces: list[tuple[str, str]]

    def __str__(self) -> str:
        """On one line, marked as `git diff --word-diff` does."""
        marked = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
        parts = (
            marked[kind].format(_ends(text) if kind == "same" else text)
            for kind, text in self.pieces
        )
        return " ".join(f"{self.label}: {''.join(parts)}".split())


def differences(before: Case | None, after: Case) -> list[Difference]:
    """The fields that differ; with nothing before, every field that has text."""
    return between(texts_of(before) if before else None, texts_of(after))


def between(old: dict[str, str] | None, new: dict[str, str]) -> list[Difference]:
    """The same for any texts, by their labels."""
    return [
        Difference(label, pieces(old[label], text) if old else [("same", text)])
        for label, text in new.items()
        if (old[label] if old else "") != text
    ]


def texts_of(case: Case) -> dict[str, str]:
    texts = {field: str(getattr(case, field)) for field in LABELS} | {
        "leads": "\n".join(case.leads),
        "facts": "\n\n".join(_fact_text(fact) for fact in case.facts),
    }
    return {LABELS[field]: text for field, text in texts.items()}


def _ends(text: str) -> str:
    return text if len(text) < 70 else f"{text[:30]} … {text[-30:]}"


def _fact_text(fact: Fact) -> str:
    return "\n".join(f"{name}: {value}" for name, value in fact.model_dump().items() if value)


def pieces(before: str, after: str) -> list[tuple[str, str]]:
    old, new = (re.findall(r"\w+|\W", text) for text in (before, after))
    matcher = difflib.SequenceMatcher(lambda token: token == " ", old, new)
    found = []
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        removed, added = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        found += [("same", added)] if tag == "equal" else [("removed", removed), ("added", added)]
    return [(kind, text) for kind, text in found if text]
