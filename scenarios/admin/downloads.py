from django.http import FileResponse

from rogue_site.admin_pages import download
from scenarios.files.archive import pack
from scenarios.files.case_file import write_case
from scenarios.files.classic import write_classic
from scenarios.models import Scenario
from scenarios.saving import entry_of


def as_case_files(scenarios: list[Scenario]) -> FileResponse:
    files = {f"{scenario.slug}.toml": write_case(entry_of(scenario)) for scenario in scenarios}
    if len(files) > 1:
        return download("cases.zip", pack(files))
    name, text = files.popitem()
    return download(name, text.encode())


def as_classic_files(scenarios: list[Scenario]) -> FileResponse:
    files: dict[str, str] = {}
    for scenario in scenarios:
        files |= write_classic(scenario.slug, scenario.as_case())
    return download("cases.zip" if len(scenarios) > 1 else f"{scenarios[0].slug}.zip", pack(files))
