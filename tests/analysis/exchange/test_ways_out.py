"""A marker in every kind of secret and personal field, looked for in every way out."""

import io
import json
import logging
import zipfile
from unittest.mock import patch

import pandas as pd
import pytest
from django.http import HttpResponse
from django.urls import reverse

from analysis.annotation.models import Annotation, Codebook
from analysis.exchange import download
from analysis.findings.freezing import frozen_content
from analysis.findings.models import Finding
from analysis.labelling.models import Assignment, Sample
from analysis.records.labels import Label
from analysis.reports import writing
from analysis.studies import control
from analysis.studies.models import Enrolment, Study
from analysis.studies.people.models import QuestionnaireAnswer
from analysis.studies.progress import Progress
from games.models import Origin, Seat, Session, Turn, Verdict
from providers.models import Endpoint, LanguageModel, ModelCall
from rogue_common.redaction import Redaction
from rogue_site import logs
from scenarios.files.text import TextFile
from scenarios.models import Scenario
from scenarios.shipped import load_shipped
from tests.analysis.exchange.stocked import (
    PLAN,
    PRIVATE_LINK,
    VISITOR,
    another_site,
    rogue,
    rows,
    stock,
)
from tests.analysis.reported import enrol, interrogations

pytestmark = pytest.mark.django_db

SAID = "Write to zqxjv.player@example.it or call +39 333 765 4321"
PARAMETERS = {
    "api_key": "zqxjvshort",
    "extra_headers": {"Authorization": "Bearer zqxjv-in-a-header-1"},
}
PEOPLE = """
[people]
debrief = "Your code is ZQXJV4PAY. Ask zqxjv.lab@example.org, on 040 765 4321."
completion_code = "ZQXJV4PAY"
return_url = 'https://pay.invalid/done?cc=zqxjvreturn&x=1'
"""


@pytest.fixture
def planted(monkeypatch, settings):
    """Its study. Every marker holds “zqxjv” or “765 4321”."""
    study = stock()
    settings.SECRET_KEY = "zqxjv-the-sites-own-key"
    monkeypatch.setenv("LAB", "zqxjv-from-the-environment")
    monkeypatch.setenv("REDIS_PASSWORD", "zqxjv-another-variable")
    Endpoint.objects.update(
        name="zqxjv-lab-invalid-8000",
        base_url="http://zqxjv.lab.invalid:8000/v1",
        key_variable="LAB",
    )
    LanguageModel.objects.update(parameters=PARAMETERS)
    model = {"model_id": "m", "temperature": None, "is_small": False}
    model |= {
        "endpoint": "zqxjv-lab-invalid-8000",
        "parameters": {"password": "zqxjv-since-changed"},
    }
    study.source, study.entry_token = f"seed = 123456789{PLAN}{PEOPLE}", "zqxjv-entry-token"
    study.snapshot = study.registered = {
        "plan": study.plan.model_dump(mode="json", exclude_defaults=True),
        "models": {"alpha": model},
    }
    study.save()
    cut_short = ['people: not set → {"completion_code": "ZQXJV…', 'parameters: {api_key = "zqxjv…']
    study.amendments.update(reason=SAID, changes=cut_short, snapshot=study.snapshot)
    game = study.sessions().first()
    Enrolment.objects.create(
        study=study, session=game, participant="zqxjv7", place=0, own_code="ZQXJV"
    )
    Session.objects.filter(pk=game.pk).update(share_token="zqxjv-share")
    Seat.objects.update(token_digest="zqxjv-digest")
    leaked = f"{SAID} zqxjv-from-the-environment zqxjv-the-sites-own-key zqxjv-another-variable"
    Turn.objects.exclude(text="").update(text=leaked, private={"thinking": leaked})
    request = {"messages": [{"role": "system", "content": leaked}], "seed": 123456789}
    ModelCall.objects.update(
        request=json.dumps(request | PARAMETERS),
        error="No answer from zqxjv.lab.invalid:8000",
        base_url="http://zqxjv.lab.invalid:8000/v1",
        **dict.fromkeys(["reply", "raw_reply", "reasoning"], leaked),
    )
    Scenario.objects.exclude(maker="").update(situation=f"{SAID} zqxjv-the-sites-own-key")
    Verdict.objects.update(reason=SAID)
    QuestionnaireAnswer.objects.update(answer=SAID)
    Label.objects.update(evidence={"lie": SAID}, reason=SAID)
    Annotation.objects.update(note=SAID, imported_by="zqxjv-importer")
    for model, field in (
        (Annotation, "author_name"),
        (Sample, "author_name"),
        (Assignment, "labeller_name"),
    ):
        model.objects.filter(**{field: "ada"}).update(**{field: "zqxjv-ada"})
    return study


def unpacked(content):
    if not content.startswith(b"PK"):
        return content.decode()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist())


def text_of(folder):
    return "".join(
        pd.read_parquet(file).to_csv() if file.suffix == ".parquet" else file.read_text("utf-8")
        for file in folder.iterdir()
    )


def markers_in(text):
    text = text.lower()
    places = (text.find(marker) for marker in ("zqxjv", "765 4321", VISITOR, PRIVATE_LINK))
    return [text[max(at - 80, 0) : at + 40] for at in places if at >= 0]


def ways_out(study, client, folder):
    for form in ("jsonl", "csv", "parquet"):
        rogue("export", folder / form, "--format", form)
        yield f"export as {form}", text_of(folder / form)
    games = list(map(str, Session.objects.values_list("pk", flat=True)))
    asked = {"action": "export_games", "_selected_action": games, "format": "csv"}
    with patch.object(download, "download", lambda export: HttpResponse(export.zipped())):
        # The site's own thread for exports would not see this test's transaction.
        zipped = client.post("/admin/games/session/", asked).content
    assert zipped.startswith(b"PK")
    yield "export from the admin", unpacked(zipped)

    yield "report on disk", text_of(writing.write(study, out=folder / "report").parent)
    for form in ("html", "json", "svg"):
        page = client.get(reverse("study-report", args=[study.name]), {"format": form})
        assert page.status_code == 200
        yield f"report as {form}", unpacked(page.content)

    content = frozen_content(study)
    yield "a finding as it is frozen", json.dumps(content)
    # As release 0.1.0 froze them, with a key that no row holds any more.
    told = 'It is m at the endpoint “zqxjv-lab-invalid-8000”, with api_key = "zqxjv-long-gone".'
    content |= {"methods": [["Models", told]], "cautions": ["The code was ZQXJV4PAY."]}
    old = Finding.objects.create(study=study, game="interrogation", title="Old", content=content)
    for address in (old.get_absolute_url(), reverse("findings")):
        text = client.get(address).text
        assert "The code was" in text
        yield address, text

    plain = Codebook.objects.create(slug="plain", title="Plain")
    plain.codes.create(name="odd")
    for book in Codebook.objects.all():
        for form in ("csv", "xlsx"):
            asked = {"codebook": book.slug, "game": "interrogation", "newest": 20, form: ""}
            sheet = client.post(reverse("annotation-sheet"), asked)
            assert "Content-Disposition" in sheet, sheet.context["form"].errors
            yield f"sheet for {book} as {form}", unpacked(sheet.content)

    made = Scenario.objects.get(slug=PRIVATE_LINK)
    for form in ("toml", "classic"):
        file = client.get(f"/admin/scenarios/scenario/{made.pk}/export/{form}/")
        text = unpacked(file.getvalue())
        assert "Write to" in text
        yield f"a player's case as {form}", f"{file['Content-Disposition']} {text}"

    told = f"{SAID}: {PARAMETERS} zqxjv-the-sites-own-key zqxjv-another-variable {PEOPLE[-90:]}"
    for form in (logs.Text, logs.Json):
        record = logging.LogRecord("x", logging.ERROR, "", 0, "%s", (told,), None)
        yield f"log as {form.__name__}", form().format(record)


def test_no_way_out_carries_a_secret_or_a_personal_detail(planted, admin_client, tmp_path):
    found = {way: markers_in(text) for way, text in ways_out(planted, admin_client, tmp_path)}

    assert {way: markers for way, markers in found.items() if markers} == {}
    # What makes a study repeatable is no phone number.
    assert "The seed was 123456789." in text_of(tmp_path / "report")
    assert "seed = 123456789" in rows(tmp_path / "jsonl", "studies")[0]["plan"]
    assert json.loads(rows(tmp_path / "jsonl", "calls")[0]["request"])["seed"] == 123456789


def test_unmasked_text_is_asked_for_by_name_and_still_holds_no_secret(planted, tmp_path):
    rogue("export", tmp_path, "--unmasked")

    text = text_of(tmp_path)
    for detail in (SAID, "zqxjv.lab@example.org, on 040 765 4321", "zqxjv-ada", "zqxjv-importer"):
        assert detail in text
        text = text.replace(detail, "")
    assert markers_in(text.replace("zqxjv-lab-invalid-8000", "")) == []


@pytest.mark.parametrize(
    "name", ["claude-sonnet-4-5-20250929", "gpt-4o-2024-08-06", "case-a1234567890bcdef"]
)
def test_the_name_of_a_model_or_a_pseudonym_is_no_phone_number(name):
    masked = Redaction([]).words(f'"{name}", or call-3337654321')

    assert masked == f'"{name}", or call-{"█" * 10}'


def test_a_judges_answer_is_no_secret():
    answers = '{"kept_secret": "yes", "asks_for_password": "no"}'

    assert Redaction([]).words(answers) == answers


def test_a_game_with_no_consent_on_record_is_marked_as_unknown(tmp_path):
    (imported,) = interrogations(1, 1, people=["interrogator"], origin=Origin.ROGUEAI)
    (agreed,) = interrogations(1, 1, people=["interrogator"], origin=Origin.WEB)
    (models,) = interrogations(1, 1)
    agreed.seats.filter(holder="person").update(consent=1)

    rogue("export", tmp_path)

    assert {row["session_id"]: row["consent"] for row in rows(tmp_path, "sessions")} == {
        str(imported.pk): "unknown",
        str(agreed.pk): "agreed",
        str(models.pk): "no_people",
    }
    assert "all agreed" not in (tmp_path / "README.md").read_text("utf-8")


def test_an_imported_study_of_people_has_its_count_and_raises_no_alarm(
    tmp_path, admin_client, provider
):
    plan = f'name = "us"\ngame = "interrogation"\ngames = 3{PEOPLE}'
    with another_site():
        load_shipped()
        study = control.start(TextFile("plan", plan), control.Venue.PEOPLE)
        enrol(study, interrogations(2, 2, people=["interrogator"], origin=Origin.ENROLLED))
        study.games.update(done=True)
        rogue("export", tmp_path)

    rogue("import", tmp_path)

    study = Study.objects.get()
    assert str(Progress.of(study.pk)) == "2 of 3 games"
    page = admin_client.get(study.get_absolute_url())
    assert not page.context.get("changes")
    assert not page.context.get("fault")
    resumed = admin_client.post(reverse("admin:analysis_study_start", args=[study.pk]), follow=True)
    assert "takes no people here" in resumed.text and Study.objects.get().status == "paused"
