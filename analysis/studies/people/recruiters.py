"""What a recruiting service such as Prolific or Sona needs back: a code, and a link."""

import re
from urllib.parse import quote

from games import codes

# Ours, Sona's and Prolific's. A researcher may paste either service's as it is.
_THE_ID = re.compile(r"\{participant\}|%SURVEY_CODE%|\{\{%PROLIFIC_PID%\}\}")
_PROLIFICS_CODE = re.compile(r"(?<=/submissions/complete\?cc=)[\w-]+")
# As Qualtrics, Sona's setup page and JATOS write theirs.
_A_PLACEHOLDER = re.compile(r"\$?\{+[^{}]*\}+|%[A-Z][A-Z_]{3,}%|(?<==)(?:X{3,}\b|\[\w+\])")
_PROLIFIC_ID = re.compile(r"[0-9a-f]{24}")


def is_from_prolific(participant: str) -> bool:
    return bool(_PROLIFIC_ID.fullmatch(participant))


def study_code(entry_token: str, purpose: str) -> str:
    """One for a whole study. Prolific knows only the codes that were entered there beforehand."""
    return codes.signed(f"study.{purpose}", entry_token).replace("-", "")[:8]


def code_in(return_url: str) -> str:
    """Prolific's address holds the completion code."""
    found = _PROLIFICS_CODE.search(return_url)
    return found[0] if found else ""


def carries_id(return_url: str) -> bool:
    return bool(_THE_ID.search(return_url))


def unknown_placeholder(return_url: str) -> str:
    found = _A_PLACEHOLDER.search(_THE_ID.sub("", return_url).replace("{code}", ""))
    return found[0] if found else ""


def filled(return_url: str, participant: str, code: str, *, paid: bool) -> str:
    """The address for one person. One that names no code gives credit, so it is for those paid."""
    url = _PROLIFICS_CODE.sub("{code}", return_url)
    if not (code and (paid or "{code}" in url)):
        return ""
    return _THE_ID.sub(participant, url.replace("{code}", quote(code, safe="")))
