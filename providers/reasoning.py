"""Parts a model's speech from its thoughts and its chat template, when all arrive as one text."""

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
]
_OPENING = {opening for opening, _ in _PAIRS}
_TAGS = [tag for pair in _PAIRS for tag in pair]
_BEGINNINGS = {tag[:length] for tag in _TAGS for length in range(1, len(tag))}
_LONGEST_TOKEN = 100

THINK_TAG = re.compile(
    "|".join(r"\s{0,4}".join(map(re.escape, tag)) for tag in _TAGS), re.IGNORECASE | re.ASCII
)
CONTROL_TOKEN = re.compile(
    r"""
      <[|｜] [^<>\s]{1,60} >             # ChatML, Llama 3, Harmony, DeepSeek
    | < [^<>\s]{1,60} [|｜]>
    | </?(?: s | bos | eos | seed:[be]os | (?:start|end)_of_\w{1,20} | tool_(?:call|response) )>
    | <</?SYS>>
    | \[/?(?: INST | SYSTEM_PROMPT | AVAILABLE_TOOLS | TOOL_(?:CALLS|RESULTS) )\]
    """,
    re.VERBOSE,
)
_UNFINISHED_TOKEN = re.compile(r"<[^<>\s]{0,61}|<</?(?:S|SY|SYS|SYS>)?|\[/?[A-Z_]{0,15}")

# A header names who speaks next and, in Harmony, on which channel. A line break also ends one.
_STARTS_A_HEADER = {
    *("<|start|>", "<|channel|>", "<|constrain|>", "<|end|>"),
    *("<|im_start|>", "<start_of_turn>", "<|turn>", "<|start_header_id|>"),
}
_ENDS_A_HEADER = {"<|message|>", "<|end_header_id|>", "<|im_sep|>"}
# These come before a reply, or around a part of it. Any other control token ends the reply.
_BEFORE_A_REPLY = re.compile(r"<s>|bos>|begin|start_(?:response|text)|assistant")
_AROUND_A_PART = {"<|begin_of_box|>", "<|end_of_box|>"}

# A server that drops Harmony's markers leaves the words of its headers, joined to the text.
_BARE_HEADERS = ("assistantfinal", "assistantanalysis", "assistantcommentary")
_BARE_HEADER = re.compile("|".join(_BARE_HEADERS))
_BARE_BEGINNINGS = {word[:length] for word in _BARE_HEADERS for length in range(1, len(word))}
_BARE_OPENING = re.compile(r"analysis(?=.)|final(?=[A-Z{]|json| json\s?\{)", re.DOTALL)
_BARE_OPENINGS = ("analysis", "finaljson", "final json {", "final json{")

_MAY_START_A_TOKEN = re.compile(r"[<\[◁]|a(?=ssi|s{0,2}\Z)")


def _plain(tag: str) -> str:
    return "".join(tag.lower().split())


class ThoughtSplitter:
    """Feed it text as it arrives. `speech` never holds a token, part of one, or a marked thought.

    Each character is read once, but for the few at the end that may be the start of a token.
    """

    def __init__(self) -> None:
        self.thoughts = ""
        self.depth = 0
        self.saw_opening = False
        self.opening_was_missing = False
        # The template closed the model's turn. Whatever follows is dropped.
        self.ended = False
        self._speech = self._undecided = ""
        self._header: str | None = None
        self._has_begun = self._is_bare = self._saw_final = self._is_struck = False
        # After "analysis ", only the rest can tell a channel's name from a sentence's first word.
        self._in_doubt = False

    @property
    def speech(self) -> str:
        if self._in_doubt:
            return ""
        # Holding back each "a" would make every model stutter for the sake of one.
        is_a_word = self._speech and self._undecided[:1] == "a" and not self._is_bare
        is_spoken = not self.depth and self._header is None
        return self._speech + self._undecided if is_a_word and is_spoken else self._speech

    def feed(self, text: str) -> None:
        self._read(self._undecided + text, is_last=False)

    def finish(self) -> None:
        self._read(self._undecided, is_last=True)
        self._in_doubt = False

    def retract(self) -> None:
        """What passed for speech so far was thought."""
        self.thoughts += self._speech
        self._speech, self._in_doubt = "", False

    def _read(self, text: str, *, is_last: bool) -> None:
        self._undecided = ""
        taken = position = 0
        if not self._has_begun:
            opening = text.lstrip()
            if not is_last and any(word.startswith(opening) for word in _BARE_OPENINGS):
                self._undecided = text
                return
            taken = position = self._begin(text, len(text) - len(opening))
        while not self.ended and (found := _MAY_START_A_TOKEN.search(text, position)):
            at = found.start()
            if not is_last and _is_unfinished(text, at):
                text, self._undecided = text[:at], text[at:]
                break
            position = at + 1
            for pattern, cross in (
                (THINK_TAG, self._cross_tag),
                (CONTROL_TOKEN, self._cross_token),
                (_BARE_HEADER, self._cross_bare_header),
            ):
                if token := pattern.match(text, at):
                    self._take(text[taken:at])
                    if not self.ended:
                        cross(_plain(token[0]))
                    taken = position = token.end()
                    break
        self._take(text[taken:])
        if self.ended:
            self._undecided = ""

    def _begin(self, text: str, at: int) -> int:
        """Where the text goes on after a channel's name, if it opens with one."""
        self._has_begun = True
        if not (name := _BARE_OPENING.match(text, at)):
            return 0
        self._is_bare = True
        if name[0] == "analysis" and not text[name.end()].isalnum():
            self._in_doubt = True
            return 0
        self._enter(name[0])
        return name.end()

    def _take(self, text: str) -> None:
        if self._header is not None and not self.ended:
            header, line_break, text = (self._header + text).lstrip().partition("\n")
            self._header = header[:_LONGEST_TOKEN]
            if line_break:
                self._enter(self._header)
        if self.ended:
            return
        if self.depth:
            self.thoughts += text
        else:
            self._speech += text

    def _cross_tag(self, tag: str) -> None:
        if self._header is not None:
            self._enter(self._header)
        if self.ended:
            return
        if tag in _OPENING:
            self.depth += 1
            self.saw_opening = True
        elif self.depth:
            self.depth -= 1
        else:
            self._close_untagged_thoughts()

    def _cross_token(self, token: str) -> None:
        if token in _STARTS_A_HEADER:
            self._header = f"{self._header or ''} "
        elif token in _ENDS_A_HEADER:
            self._enter(self._header or "")
        elif token == ("</s>" if self._is_struck else "<s>") and self._speech.strip():
            # In mid-speech, this pair is HTML's.
            self._is_struck = not self._is_struck
            self._take(token)
        elif token not in _AROUND_A_PART:
            self.ended = bool(self._speech.strip()) or not _BEFORE_A_REPLY.search(token)

    def _cross_bare_header(self, header: str) -> None:
        self._is_bare = True
        self._enter(header.removeprefix("assistant"))

    def _enter(self, header: str) -> None:
        self._header = None
        words = set(re.findall(r"\w+", header.lower()))
        is_final, is_thought = "final" in words, bool(words & {"analysis", "commentary"})
        is_anothers = words and not (is_final or is_thought or words & {"assistant", "model"})
        has_spoken = bool(self._speech.strip())
        if is_anothers or "user" in words:
            self.ended = True
        elif has_spoken and not self._saw_final and (is_final or self._in_doubt):
            self._close_untagged_thoughts()
        elif has_spoken:
            self.ended = True
        if not self.ended:
            self.depth = int(is_thought)
            self.saw_opening |= is_thought
            self._saw_final |= is_final

    def _close_untagged_thoughts(self) -> None:
        # Some chat templates put the opening tag in the prompt.
        self.opening_was_missing |= not (self.saw_opening or self._in_doubt)
        self.retract()


def _is_unfinished(text: str, at: int) -> bool:
    """Whether the text from here on is the start of a token that more text could complete."""
    if len(text) - at > _LONGEST_TOKEN:
        return False
    rest = text[at:]
    if rest[0] == "a":
        return rest in _BARE_BEGINNINGS
    return _plain(rest) in _BEGINNINGS or bool(_UNFINISHED_TOKEN.fullmatch(rest))
