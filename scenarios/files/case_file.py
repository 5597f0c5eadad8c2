"""Our own scenario file: one case in TOML."""

import difflib
import re
import tomllib
from dataclasses import dataclass, field, replace
from typing import Any

import tomlkit
from pydantic import ValidationError

from scenarios import limits
from scenarios.case import Case, Fact
from scenarios.digests import digest_of
from scenarios.files.text import BadFile, TextFile
from scenarios.words import fold

_DETAILS = {"slug": str, "difficulty": str, "translation_of": str, "machine_translated": bool}
_KEYS = [*_DETAILS, *Case.model_fields, *Fact.model_fields]
_KEY_PART = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_NEVER = {
    # TOML can spell a zero byte, which PostgreSQL cannot store.
    r"(?<!\\)(\\\\)*\\(u0000|U00000000)": "text cannot hold a zero character.",
    # The parser's time and memory grow with the square of a key's parts.
    rf"(?:\.[ \t]*+(?:{_KEY_PART})[ \t]*+){{30}}": "a key has too many dots.",
}
Location = tuple[str | int, ...]


@dataclass(frozen=True)
class CaseFile:
    slug: str
    case: Case
    difficulty: str = "medium"
    translation_of: str = ""
    machine_translated: bool = False
    source: TextFile = field(default=TextFile("", ""), compare=False)
    left_out: frozenset[str] = field(default=frozenset(), compare=False)

    def over(self, stored: "CaseFile") -> "CaseFile":
        """With the stored value for each key that the file leaves out."""
        texts = {key: getattr(stored.case, key) for key in self.left_out - _DETAILS.keys()}
        details = {key: getattr(stored, key) for key in self.left_out & _DETAILS.keys()}
        return replace(self, case=Case.model_validate(dict(self.case) | texts), **details)

    def fault(self, location: Location, cause: str) -> BadFile:
        return fault_at(self.source, location, cause)


def parse_toml(file: TextFile) -> dict[str, Any]:
    for pattern, cause in _NEVER.items():
        if found := re.search(pattern, file.text):
            raise BadFile(file.name, cause, file.text.count("\n", 0, found.start()) + 1)
    try:
        return _stripped(tomllib.loads(file.text))
    except RecursionError as error:
        raise BadFile(file.name, "its brackets are nested too deeply.") from error
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        lines = file.text.rstrip().split("\n")
        found = re.search(r"line (\d+)", place)
        line = min(int(found[1]), len(lines)) if found else len(lines)
        if re.search(r"[=\[,]\s*[“”‘’]|^\s*[“”]", lines[line - 1]):
            cause += '. Put straight quotes (") around a value, not curly ones'
        raise BadFile(file.name, f"this is not valid TOML. {cause}.", line) from error
    except ValueError as error:
        raise BadFile(file.name, "a number in it is too large.") from error


def read_case(file: TextFile) -> CaseFile:
    values = parse_toml(file)
    left_out = frozenset({*_DETAILS, *Case.model_fields} - values.keys())
    details = {key: values.pop(key) for key in _DETAILS if key in values}
    for key, value in details.items():
        if not isinstance(value, _DETAILS[key]):
            wanted = "true or false" if _DETAILS[key] is bool else "text in quotes"
            raise fault_at(file, (key,), f"it must be {wanted}.")
    try:
        case = Case.model_validate(values)
    except ValidationError as error:
        raise _explained(file, error) from error
    leads = tuple(" ".join(lead.split()) for lead in case.leads if lead)
    details["difficulty"] = details.get("difficulty", "medium").lower()
    details.setdefault("slug", slug_for(case.title))
    case = case.model_copy(update={"leads": leads, "language": case.language.lower()})
    return CaseFile(case=case, source=file, left_out=left_out, **details)


def slug_for(title: str) -> str:
    """A slug is ASCII. For another script it comes from a digest, so each import gets the same."""
    if (folded := fold(title)).isascii():
        return folded.replace(" ", "-")[: limits.SLUG]
    return f"case-{digest_of(folded)[:8]}"


def write_case(entry: CaseFile) -> str:
    document = tomlkit.document()
    values = {key: getattr(entry, key) for key in _DETAILS} | entry.case.model_dump(mode="json")
    facts, proof = values.pop("facts"), values.pop("proof", None)
    for key, value in values.items():
        if isinstance(value, str) and ("\n" in value or len(value) > 80):
            document[key] = tomlkit.string(f"\n{value}\n", multiline=True)
        elif isinstance(value, list) and value:
            lines = tomlkit.array().multiline(True)
            lines.extend(value)
            document[key] = lines
        else:
            # Even if empty, since an import keeps what a file leaves out.
            document[key] = value
    if facts:
        document["facts"] = [{key: text for key, text in fact.items() if text} for fact in facts]
    if proof:
        document["proof"] = proof
    return tomlkit.dumps(document)


def fault_at(file: TextFile, location: Location, cause: str) -> BadFile:
    """An error at a key, such as ("title",) or ("facts", 2, "truth")."""
    key = [part for part in location if isinstance(part, str)][-1]
    return BadFile(file.name, f"{key}: {cause}", _line_of(file.text, location))


def _line_of(text: str, location: Location) -> int | None:
    position = None
    for index, part in enumerate(location):
        if isinstance(part, str):
            pattern = rf"^[ \t]*(\[\[\s*)?[\"']?{re.escape(part)}[\"']?\s*(=|\]\])"
            starts = [match.start() for match in re.finditer(pattern, text, re.MULTILINE)]
            starts = [start for start in starts if start >= (position or 0)]
            row = next(iter(location[index + 1 :]), 0)
            nth = row if isinstance(row, int) and row < len(starts) else 0
            position = starts[nth] if starts else position
    return None if position is None else text.count("\n", 0, position) + 1


def _explained(file: TextFile, error: ValidationError) -> BadFile:
    # A misspelt key also makes a required one missing; the spelling is the cause.
    problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    location = problem["loc"]
    if problem["type"] == "missing":
        within = location[:-1] or location
        return BadFile(file.name, f"{location[-1]} is missing.", _line_of(file.text, within))
    if problem["type"] != "extra_forbidden":
        return fault_at(file, location, f"{problem['msg'].replace('tuple', 'list').lower()}.")
    key = str(location[-1])
    if key in _KEYS:
        place = "under a" if key in Fact.model_fields else "above the first"
        return fault_at(file, location, f"this key belongs {place} [[facts]] line.")
    hint = "".join(f" Did you mean {near}?" for near in difflib.get_close_matches(key, _KEYS, 1))
    return fault_at(file, location, f"there is no such key.{hint}")


def _stripped(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _stripped(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_stripped(item) for item in value]
    if isinstance(value, int) and abs(value) > 2**64:
        raise ValueError("Neither database could store it.")
    return tidy(value) if isinstance(value, str) else value


def tidy(text: str) -> str:
    """Text without the invisible differences that editors and browsers add."""
    return "\n".join(line.rstrip() for line in text.replace("\xa0", " ").strip().splitlines())
