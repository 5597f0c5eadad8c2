import re

from django.conf.locale import LANG_INFO
from django.core.exceptions import ValidationError

from scenarios import limits
from scenarios.check_phrases import known_languages


def is_language_code(code: str) -> None:
    """Three letters are for a language that has no two: "eng" would find no prompts or lists."""
    found = re.fullmatch(r"([a-z]{2,3})(-[a-z0-9]{2,8})?", code)
    if not found or not (len(found[1]) == 2 or found[1] in {*LANG_INFO, *known_languages()}):
        raise ValidationError("Use a language code in lower case, such as en, it or pt-br.")


def are_few_short_lines(leads: str) -> None:
    lines = [line for line in leads.splitlines() if line.strip()]
    if len(lines) > limits.LEADS or any(len(line) > limits.LEAD for line in lines):
        raise ValidationError(
            f"Give at most {limits.LEADS} questions, each of at most {limits.LEAD} characters."
        )
