"""Words a request for a model, from its seat's view alone.

A template is prompts/<language>/<prompt>.txt in the game's package. It writes messages with
`{% call system() %}`, `user()` and `assistant()` blocks; neighbours of a role are joined. It gets:

    me        the seat's name
    turns     the seat's view: a list of `Seen`
    request   the open `Request`; name notes or thinking only if it `asks_notes` or `asks_thinking`
    small     whether the model is a small one
    shuffled  a function that returns a list in a seeded order, since models favour the first item

The filter `quoted` keeps another player's words inside one quotation, and `json` writes a value.
"""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, PrefixLoader, StrictUndefined

from games.rules.edits import edited
from games.rules.game import Game
from games.rules.registry import folder_of, packages
from games.rules.requests import Request
from games.rules.turns import THINKING, THINKING_SOURCE, Seen, Source, thinking_source, view
from providers.request import Messages, estimate_prompt
from rogue_common.paths import CONTENT_DIR

_SHARED = CONTENT_DIR / "templates" / "prompts"
# By the first part of a template's name.
PROMPT_FOLDERS: dict[str, Path] = {
    **{game: folder_of(game) / "prompts" for game in packages()},
    **{name: _SHARED / name for name in ("common", "judge")},
}
# Turns are forgotten this many at a time, so that a prefix cache lasts between cuts.
FORGET_AT_ONCE = 8

_templates = Environment(
    loader=PrefixLoader({name: FileSystemLoader(path) for name, path in PROMPT_FOLDERS.items()}),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters["quoted"] = _templates.filters["json"] = partial(json.dumps, ensure_ascii=False)


def languages_of(game_name: str) -> set[str]:
    return {folder.name for folder in PROMPT_FOLDERS[game_name].iterdir() if folder.is_dir()}


def prompt_for(
    game: Game, request: Request, *, context_tokens: int = 1_000_000, small: bool = False
) -> Messages:
    """The prompt; if it is too long, without the oldest forgettable turns, and saying so."""
    seen = [
        replace(turn, data=_in_order(turn.data), private=_in_order(_recalled(turn, request)))
        for turn in view(game.turns, request.seat)
    ]
    # The last two are what the request is about.
    forgettable = [turn.n for turn in seen if turn.kind in game.forgettable][:-2]
    edits = [
        edit
        for edit in game.settings.edits
        if request.seat in edit.seats and edit.prompt in ("", request.prompt)
    ]
    for count in (*range(0, len(forgettable), FORGET_AT_ONCE), len(forgettable)):
        forgotten = set(forgettable[:count])
        kept = [turn for turn in seen if turn.n not in forgotten]
        messages = edited(edits, kept, partial(_render, game, request, small=small))
        if count:
            notice = _templates.get_template(f"common/{game.settings.language}/shortened.txt")
            messages[0]["content"] += "\n\n" + notice.render(count=count)
        if estimate_prompt(messages) + request.max_tokens <= context_tokens:
            break
    return messages


def is_shortened(messages: Messages) -> bool:
    """Whether `prompt_for` left turns out. It reads the notice, so a stored prompt can be asked."""
    return bool(messages and _notices().search(messages[0]["content"]))


@cache
def _notices() -> re.Pattern[str]:
    names = (path.relative_to(_SHARED) for path in _SHARED.glob("common/*/shortened.txt"))
    notices = (_templates.get_template(name.as_posix()).render(count="COUNT") for name in names)
    either = "|".join(re.escape(notice.strip()).replace("COUNT", r"\d+") for notice in notices)
    return re.compile(rf"\n\n(?:{either})$", re.MULTILINE)


def _render(game: Game, request: Request, turns: Sequence[Seen], small: bool) -> Messages:
    messages: Messages = []

    def write(role: str, caller: Callable[[], str]) -> str:
        content = caller().strip()
        if content and messages and messages[-1]["role"] == role:
            messages[-1]["content"] += "\n\n" + content
        elif content:
            messages.append({"role": role, "content": content})
        return ""

    def shuffled(items: Iterable[Any]) -> list[Any]:
        items = list(items)
        return game.chance("prompt", request.key).sample(items, len(items))

    template = f"{game.name}/{game.settings.language}/{request.prompt}.txt"
    _templates.get_template(template).render(
        {role: partial(write, role) for role in ("system", "user", "assistant")},
        me=request.seat,
        turns=turns,
        request=request,
        small=small,
        shuffled=shuffled,
    )
    return messages


def _recalled(turn: Seen, request: Request) -> dict[str, Any]:
    """A seat is reminded of thinking only if it wrote that in a reply, and is to write more."""
    is_recalled = request.asks_thinking and thinking_source(turn.private) == Source.FIELD
    left_out = (THINKING_SOURCE,) if is_recalled else (THINKING, THINKING_SOURCE)
    return {key: value for key, value in turn.private.items() if key not in left_out}


def _in_order(value: Any) -> Any:
    """With keys sorted, so that a prompt is the same whichever database its turns came from."""
    if isinstance(value, dict):
        return {key: _in_order(value[key]) for key in sorted(value)}
    return [*map(_in_order, value)] if isinstance(value, list | tuple) else value
