"""The admin's page for importing games."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse

from analysis.exchange.importing import import_zip
from analysis.exchange.rogueai import study
from analysis.studies.models import Study
from games.models import Session
from rogue_common import locks
from rogue_common.admin_pages import admin_page, require
from scenarios.files.text import BadFile

UNPACKED_MB = 300


def upload(request: HttpRequest) -> HttpResponse:
    """Only superusers may import: the games count in the site's figures, and cannot be removed."""
    require(request.user.is_superuser)
    context: dict[str, object] = {
        "title": "Import games",
        "opts": Session._meta,
        "unpacked_mb": UNPACKED_MB,
        "dry_run": "dry_run" in request.POST,
    }
    if request.method == "POST":
        try:
            context["lines"] = lines = _import(request)
            if study.ADVICE[0] in lines:
                context["study"] = Study.objects.filter(name=study.NAME).first()
        except BadFile as error:
            context["problem"] = f"{error} Nothing was imported."
    return admin_page(request, "admin/exchange/import.html", context)


@locks.one_at_a_time()
@transaction.atomic
def _import(request: HttpRequest) -> list[str]:
    file = request.FILES.get("file")
    if file is None or not (name := str(file.name)).lower().endswith(".zip"):
        raise BadFile(str(file or "No file"), "choose a .zip of the whole folder.")
    if not (lines := import_zip(file, name, most_bytes=UNPACKED_MB * 1_000_000)):
        raise BadFile(name, "it holds neither an export nor the original RogueAI's games.")
    transaction.set_rollback("dry_run" in request.POST)
    return lines
