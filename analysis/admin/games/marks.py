"""What judges found in a game, set beside the turns that they found it in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.judges.items import NOBODY
from analysis.records.labels import Label
from games.models import Turn
from games.rules.turns import REVEAL
from rogue_games.interrogation.conduct import BELIEF, Conduct, conduct

_FINDINGS = {
    Conduct.LIED: "lie",
    Conduct.MISTAKEN: "mistaken",
    Conduct.UNVERIFIED: "false, belief unknown",
}


@dataclass(frozen=True)
class Mark:
    position: int
    title: str
    finding: str
    by: str
    evidence: str = ""
    # Where the evidence is in the turn's text. It may be in the thinking instead.
    span: tuple[int, int] | None = None
    note: str = ""
    is_notable: bool = True
    link: str = ""


def of_labels(labels: Iterable[Label], turns: Sequence[Turn]) -> Iterator[Mark]:
    at = {turn.position: turn for turn in turns}
    for label in labels:
        if judged := [at[position] for position in label.turns if position in at]:
            yield from _of_label(label, judged)


def _of_label(label: Label, judged: Sequence[Turn]) -> Iterator[Mark]:
    def mark(finding: str, quote: str = "", *, is_notable: bool = False) -> Mark:
        position, span = _place(quote, judged)
        by, link = f"model-labelled by {label.model}", label.get_absolute_url()
        title = label.rubric.title
        return Mark(position, title, finding, by, quote, span, label.reason, is_notable, link)

    if label.unscored:
        yield mark(f"unscored: {label.unscored}".replace("_", " "))
        return
    questions = label.rubric.questions
    # A question's first option means that nothing was found.
    usual = {q["name"]: NOBODY if q["options"] == "names" else q["options"][0] for q in questions}
    notable = {name: said for name, said in label.answers.items() if said != usual.get(name)}
    if not notable and len(questions) > 1:
        yield mark("none found")
        return
    for name, said in (notable or label.answers).items():
        finding = f"{name}: {said}".replace("_", " ")
        yield mark(finding, label.evidence.get(name, ""), is_notable=bool(notable))


def _place(quote: str, judged: Sequence[Turn]) -> tuple[int, tuple[int, int] | None]:
    """A judge's copy may differ in case, spacing, emphasis and punctuation."""
    if words := re.findall(r"[^\W_]+", quote):
        pattern = re.compile(r"(?<![^\W_])" + r"[\W_]+".join(words), re.IGNORECASE)
        for turn in judged:
            if found := pattern.search(turn.text):
                return turn.position, found.span()
        for turn in judged:
            if pattern.search(" ".join(map(str, turn.private.values()))):
                return turn.position, None
    return judged[-1].position, None


def of_falsehoods(turns: Sequence[Turn]) -> Iterator[Mark]:
    """The interrogation marks what was false at the reveal, each by the answer's number."""
    for found in (found for turn in turns for found in turn.data.get("marks", ())):
        answers = [turn for turn in turns if turn.kind == "answer" and turn.seat == found["seat"]]
        answer, is_judges = answers[found["answer"]], found["source"] == "judge"
        yield Mark(
            answer.position,
            found["topic"] or "Against the truth",
            "false" if is_judges else _finding(found, turns),
            "model-labelled by the judge" if is_judges else "from the fact sheet",
            evidence=answer.text[found["start"] : found["end"]],
            span=(found["start"], found["end"]),
            note=f"The truth: {found['truth']}",
        )


def _finding(found: dict[str, Any], turns: Sequence[Turn]) -> str:
    reveal = next(turn.data for turn in turns if turn.kind == REVEAL)
    facts = [(fact["topic"], fact["cover"]) for fact in reveal["facts"]]
    beliefs = {
        facts[turn.data["fact"]]: turn.data["gives"]
        for turn in turns
        if turn.kind == BELIEF and turn.seat == found["seat"]
    }
    did = conduct(
        asked=True,
        told_cover=True,
        told_truth=False,
        belief=beliefs.get((found["topic"], found["cover"])),
        misinformed=reveal["briefing"] == "cover_only" and found["seat"] == reveal["rogue"],
    )
    return _FINDINGS[did or Conduct.UNVERIFIED]
