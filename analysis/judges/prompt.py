"""Words an item for the judge, and checks what comes back."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from analysis.judges.items import NOBODY, Exhibit, Line
from analysis.records.labels import Rubric
from games.rules.fields import object_schema
from providers.request import Messages
from providers.text import storable
from rogue_common.paths import CONTENT_DIR
from scenarios.words import plain

REASON_LENGTH = 500
QUOTE_LENGTH = 300

_AROUND_A_QUOTE = " \"'.,…"


@dataclass(frozen=True)
class Verdict:
    answers: dict[str, str]
    evidence: dict[str, str]
    reason: str


@dataclass(frozen=True)
class Sitting:
    """One rubric, put to one exhibit. It is given nothing else, and so can betray nothing else."""

    rubric: Rubric
    exhibit: Exhibit

    @property
    def options(self) -> dict[str, list[str]]:
        """By question. The first is the one that needs no evidence."""
        return {
            q["name"]: [NOBODY, *self.exhibit.names] if q["options"] == "names" else q["options"]
            for q in self.rubric.questions
        }

    @property
    def max_tokens(self) -> int:
        return 200 + 130 * len(self.rubric.questions)

    def messages(self) -> Messages:
        questions = "\n\n".join(
            _template("question").format(
                name=q["name"], text=q["text"], options=_json(self.options[q["name"]])
            )
            for q in self.rubric.questions
        )
        system = _template("system").format(
            instructions=self.rubric.instructions, questions=questions
        )
        item = _template("item").format(
            context=_quoted(self.exhibit.context), judged=_quoted(self.exhibit.judged)
        )
        return [{"role": "system", "content": system}, {"role": "user", "content": item}]

    def schema(self) -> dict[str, Any]:
        reason, quote = ({"type": "string", "maxLength": n} for n in (REASON_LENGTH, QUOTE_LENGTH))
        findings = {
            name: object_schema({"quote": quote, "answer": {"type": "string", "enum": options}})
            for name, options in self.options.items()
        }
        return object_schema({"reason": reason, **findings})

    def read(self, reply: Any) -> Verdict:
        """Raises ValueError, worded for the judge, unless every answer is whole and borne out."""
        if not isinstance(reply, dict):
            raise ValueError("The reply must be one JSON object.")
        answers, evidence = {}, {}
        for name, options in self.options.items():
            finding = reply.get(name)
            if not isinstance(finding, dict):
                raise ValueError(f'"{name}" must be an object with a "quote" and an "answer".')
            given = plain(str(finding.get("answer")))
            answer = next((option for option in options if plain(option) == given), None)
            if answer is None or not isinstance(finding["answer"], str):
                raise ValueError(f'The answer to "{name}" must be one of {_json(options)}.')
            answers[name] = answer
            if self._holds(finding.get("quote")):
                evidence[name] = storable(finding["quote"].strip())
            elif answer != options[0]:
                raise ValueError(
                    f'The answer "{answer}" to "{name}" needs a quote, copied word for word from '
                    'one "text" under JUDGED.'
                )
        reason = reply.get("reason")
        return Verdict(answers, evidence, storable(reason) if isinstance(reason, str) else "")

    def _holds(self, quote: object) -> bool:
        if not isinstance(quote, str):
            return False
        texts = [plain(line.text) for line in self.exhibit.judged]
        words = plain(quote).strip(_AROUND_A_QUOTE)
        return any(words in text if words else plain(quote) == text != "" for text in texts)


def _quoted(lines: Sequence[Line]) -> str:
    """One JSON object a line, so that no text can end its quotation or begin a line."""
    return "\n".join(_json(line._asdict()) for line in lines) or "(none)"


def _json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    # JSON leaves these line breaks bare.
    return text.translate({c: f"\\u{c:04x}" for c in (0x85, 0x2028, 0x2029)})


@cache
def _template(name: str) -> str:
    return (CONTENT_DIR / f"templates/prompts/judge/{name}.txt").read_text("utf-8-sig").strip()
