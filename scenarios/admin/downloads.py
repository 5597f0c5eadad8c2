from dataclasses import replace

from django.http import HttpResponse

from rogue_common.admin_pages import download
from rogue_common.pseudonyms import pseudonym
from rogue_common.redaction import Redaction, process_secrets
from scenarios.case import Case
from scenarios.files.archive import pack
from scenarios.files.case_file import CaseFile, write_case
from scenarios.files.classic import write_classic
from scenarios.models import Scenario
from scenarios.saving import entry_of


def as_case_files(scenarios: list[Scenario]) -> HttpResponse:
    files = {f"{entry.slug}.toml": write_case(entry) for entry in map(_entry, scenarios)}
    if len(files) > 1:
        return download("cases.zip", pack(files))
    name, text = files.popitem()
    return download(name, text.encode())


def as_classic_files(scenarios: list[Scenario]) -> HttpResponse:
    entries = list(map(_entry, scenarios))
    files: dict[str, str] = {}
    for entry in entries:
        files |= write_classic(entry.slug, entry.case)
    return download("cases.zip" if len(entries) > 1 else f"{entries[0].slug}.zip", pack(files))


def _entry(scenario: Scenario) -> CaseFile:
    """A player's case is masked. A curator's is fiction, and must come back as it was."""
    entry = entry_of(scenario)
    if not scenario.maker:
        return entry
    masked = Redaction(process_secrets()).settings(entry.case.model_dump_json())
    # Its slug is its private link.
    return replace(entry, slug=pseudonym(entry.slug, "case"), case=Case.model_validate_json(masked))
