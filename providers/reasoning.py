"""Parts a model's thoughts from its speech when both arrive in one stream of text."""

import re

_WORDS = ("think", "thinking", "thought", "thoughts", "reasoning", "seed:think", "mm:think")
_PAIRS = [
    *((f"<{word}>", f"</{word}>") for word in _WORDS),
    ("[think]", "[/think]"),
    ("◁think▷", "◁/think▷"),
    ("<|think|>", "<|/think|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|start_thinking|>", "<|end_thinking|>"),
    ("<|channel>thought", "<channel|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
]
_OPENING = {opening for opening, _ in _PAIRS}
_TAGS = [tag for pair in _PAIRS for tag in pair]
_BEGINNINGS = {tag[:length] for tag in _TAGS for length in range(1, len(tag))}
_BRACKET = re.compile(r"[<\[◁]")

THINK_TAG = re.compile(
    "|".join(r"\s*".join(map(re.escape, tag)) for tag in _TAGS), re.IGNORECASE | re.ASCII
)


def _plain(tag: str) -> str:
    return "".join(tag.lower().split())


class ThoughtSplitter:
    """Feed it text as it arrives; `speech` never holds a tag, part of one, or a tagged thought."""

    def __init__(self) -> None:
        self.speech = ""
        self.thoughts = ""
        self.depth = 0
        self.saw_opening = False
        self.opening_was_missing = False
        self._undecided = ""

    def feed(self, text: str) -> None:
        text = self._undecided + text
        if not _BRACKET.search(text):
            self._take(text)
            return
        position = 0
        for tag in THINK_TAG.finditer(text):
            self._take(text[position : tag.start()])
            self._cross(_plain(tag[0]))
            position = tag.end()
        brackets = (bracket.start() for bracket in _BRACKET.finditer(text, position))
        held = next((at for at in brackets if _plain(text[at : at + 200]) in _BEGINNINGS), None)
        self._take(text[position:held])
        self._undecided = "" if held is None else text[held:]

    def finish(self) -> None:
        self._take(self._undecided)
        self._undecided = ""

    def retract(self) -> None:
        """What passed for speech so far was thought."""
        self.thoughts += self.speech
        self.speech = ""

    def _take(self, text: str) -> None:
        if self.depth:
            self.thoughts += text
        else:
            self.speech += text

    def _cross(self, tag: str) -> None:
        if tag in _OPENING:
            self.depth += 1
            self.saw_opening = True
        elif self.depth:
            self.depth -= 1
        else:
            # Some chat templates put the opening tag in the prompt.
            self.opening_was_missing |= not self.saw_opening
            self.retract()
