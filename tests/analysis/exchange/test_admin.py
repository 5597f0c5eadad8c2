import io
import json
import threading
import zipfile

import httpx2
import pytest
from django.contrib.auth.models import Group, Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpResponse
from django.urls import reverse

from analysis.admin import importing
from analysis.exchange import dictionary, download
from analysis.exchange.exporting import Export
from analysis.labelling.models import SampleItem
from games.models import Session
from rogue_common.pseudonyms import pseudonym
from tests.analysis.exchange.stocked import another_site, stock
from tests.analysis.reported import interrogations
from tests.support.waiting import eventually

LIST, IMPORT = "/admin/games/session/", "/admin/import/"


def chosen(game, **options):
    return {"action": "export_games", "_selected_action": str(game.pk), **options}


def zip_of(files):
    with zipfile.ZipFile(raw := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return raw.getvalue()


@pytest.fixture
def staff(client, django_user_model):
    client.force_login(user := django_user_model.objects.create_user("rita", is_staff=True))
    return user


def test_reading_games_does_not_allow_exporting_them(client, staff):
    (game,) = interrogations(1, 1)
    staff.user_permissions.add(
        Permission.objects.get_by_natural_key("view_session", "games", "session")
    )

    assert not client.post(LIST, chosen(game, format="csv")).streaming


def test_a_researcher_may_export_but_not_import(client, staff):
    (game,) = interrogations(1, 1)
    staff.groups.add(Group.objects.get(name="Researcher"))

    assert client.post(LIST, chosen(game, format="csv")).streaming
    assert client.post(reverse("exchange-import")).status_code == 403


def test_a_labeller_cannot_export_others_answers_before_giving_their_own(
    client, staff, monkeypatch
):
    stock()
    staff.groups.add(Group.objects.get(name="Researcher"))
    monkeypatch.setattr(download, "download", lambda export: HttpResponse(export.zipped()))
    item = SampleItem.objects.first()

    def answers():
        archive = zipfile.ZipFile(
            io.BytesIO(client.post(LIST, chosen(item.session, format="jsonl")).content)
        )
        return archive.read("annotations.jsonl") + archive.read("assignments.jsonl")

    assert pseudonym("ada", "user").encode() in answers()
    item.assignments.create(labeller=staff, labeller_name="rita", order=0)
    assert answers() == b""


def test_an_export_is_refused_while_too_many_are_under_way(admin_client, monkeypatch):
    (game,) = interrogations(1, 1)
    monkeypatch.setattr(download, "MOST_AT_ONCE", 0)

    assert (
        b"Other exports are under way"
        in admin_client.post(LIST, chosen(game, format="csv")).content
    )


@pytest.mark.parametrize("leaves", [False, True])
def test_a_download_begins_before_the_export_has_ended(site, admin_client, monkeypatch, leaves):
    (game,) = interrogations(1, 1)
    begun, write = threading.Event(), dictionary.dictionary
    monkeypatch.setattr(dictionary, "dictionary", lambda m: begun.wait(20) and write(m))
    cookies = {"sessionid": admin_client.cookies["sessionid"].value, "csrftoken": "t" * 32}
    form = chosen(game, format="jsonl", csrfmiddlewaretoken="t" * 32)

    with httpx2.stream(
        "POST", site.url + LIST, data=form, cookies=cookies, trust_env=False, timeout=15
    ) as reply:
        first = next(pieces := reply.iter_bytes())
        assert len(download._under_way) == 1
        if not leaves:
            begun.set()
            archive = zipfile.ZipFile(io.BytesIO(b"".join([first, *pieces])))
            assert archive.namelist()[-1] == "manifest.json"
            assert json.loads(archive.read("manifest.json"))["tables"]["sessions"]["rows"] == 1

    eventually(lambda: not download._under_way)
    begun.set()
    eventually(
        lambda: not any(thread.name.startswith("export") for thread in threading.enumerate())
    )


def test_checking_an_upload_saves_nothing(admin_client):
    with another_site():
        interrogations(1, 2)
        raw = b"".join(Export(Session.objects.all()).zipped())

    page = admin_client.post(IMPORT, {"file": SimpleUploadedFile("a.zip", raw), "dry_run": ""})

    assert b"sessions: 2 new" in page.content
    assert not Session.objects.exists()


@pytest.mark.parametrize(
    ("name", "raw", "cause"),
    [
        ("turns.csv", b"a,b", "choose a .zip"),
        ("a.zip", b"PK", "cut short"),
        ("a.zip", zip_of({"notes.txt": "Hello"}), "neither an export nor"),
        ("a.zip", zip_of({"turns.csv": "0" * 1_000_001}), "unpacks to more than 1 MB"),
    ],
    ids=["no zip", "damaged", "something else", "too large"],
)
def test_a_bad_upload_is_refused_with_its_cause(admin_client, monkeypatch, name, raw, cause):
    monkeypatch.setattr(importing, "UNPACKED_MB", 1)

    assert cause in admin_client.post(IMPORT, {"file": SimpleUploadedFile(name, raw)}).text
