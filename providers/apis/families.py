"""What a model's ID tells of it, whoever serves it (December 2026)."""

import re

Version = tuple[int, int]

_THINKS = re.compile(
    r"claude-(?!3[-.](?!7))|gemini-(?!1|2\.0)|gpt-(?:[5-9]|oss)|(?:^|/)o\d|grok-[4-9]"
    r"|deepseek-(?:r1|v3\.[1-9]|v[4-9]|flash|pro)|qwen3|qwq|magistral|smollm3|gemma-?[4-9](?!b)"
    r"|glm-(?:4\.[5-9]|[5-9])|think|reason"
)
_NEVER_THINKS = re.compile(r"gpt-.*-chat|qwen3.*(?:instruct|coder)")
_ALWAYS_THINKS = re.compile(
    r"claude-(?:fable|mythos|opus-5[-.][5-9]|sonnet-5[-.][6-9]|(?:opus|sonnet)-[6-9])"
    r"|gemini-(?!1|2\.0|2\.5-flash)"
    r"|gpt-(?:5(?:-mini|-nano|-20|$)|6\.\d-sol|oss|.*-(?:astra|pro|codex))|(?:^|/)o\d"
    r"|deepseek-r1|qwq|magistral|-thinking"
)


def can_think(model_id: str) -> bool:
    name = model_id.lower()
    return bool(_THINKS.search(name)) and not _NEVER_THINKS.search(name)


def always_thinks(model_id: str) -> bool:
    return can_think(model_id) and bool(_ALWAYS_THINKS.search(model_id.lower()))


def is_claude(model_id: str) -> bool:
    return "claude" in model_id.lower()


def version_of(model_id: str) -> Version:
    """(4, 7) for claude-opus-4-7 and (5, 6) for gpt-5.6-sol. An ID with no number is the newest."""
    found = re.search(r"-(\d)(?:[-.](\d))?(?!\d)", model_id)
    return (int(found[1]), int(found[2] or 0)) if found else (99, 0)
