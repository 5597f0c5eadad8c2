"""A case file beside a plan. It is stored as an unlisted draft, which no player is offered."""

from dataclasses import replace

from django.db import transaction

from analysis.studies.errors import CannotRun, Location
from analysis.studies.plan_files import PlanFiles
from scenarios.checks import check
from scenarios.digests import digest_of
from scenarios.files.case_file import read_case
from scenarios.files.text import BadFile
from scenarios.importing.cases import faults_of
from scenarios.models import ScenarioVersion
from scenarios.saving import save_case


@transaction.atomic
def version_from_file(name: str, location: Location, files: PlanFiles) -> ScenarioVersion:
    """Each wording has a slug of its own, so that it overwrites no curator's case."""
    try:
        entry = read_case(files.read(name, location))
        slug = f"{entry.slug[:60]}-{digest_of(entry.case.model_dump(mode='json'))[:10]}"
        stored = ScenarioVersion.objects.select_related("scenario").filter(scenario__slug=slug)
        if version := stored.order_by("number").first():
            return version
        for inside, cause in faults_of(replace(entry, slug=slug, translation_of="")):
            raise entry.fault(inside, cause)
        for finding in check(entry.case):
            if finding.blocking:
                raise BadFile(name, finding.message)
    except BadFile as error:
        raise CannotRun(str(error)) from None
    return save_case(entry.case, slug=slug, difficulty=entry.difficulty, listed=False).freeze()
