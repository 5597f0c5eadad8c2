"""Each release's SQLite database, as today's code finds it after an upgrade."""

import lzma
import sqlite3
from contextlib import closing

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.db import connection, connections
from django.test import Client
from django.urls import reverse
from django.utils.html import strip_tags

from analysis.findings.models import Finding
from analysis.labelling.models import Assignment
from analysis.studies.database import prepare_database
from analysis.studies.models import Study
from games.models import Holder, Seat, Session, Status, Turn
from games.results import result_of
from games.rules.registry import games
from providers.models import Caps, Tally
from scenarios.files.shipped import shipped_cases
from scenarios.models import FactRow, Scenario, ShippedItem
from tests.analysis.exchange.stocked import AWKWARD
from tests.released.figures import assert_lamp_keeps_its_figures, figures_now, kept_figures
from tests.released.kept import DATABASE, FOLDER, RELEASES

# Django's own book-keeping, and the search index, which is made from the turns.
MAY_CHANGE = ("sqlite_", "django_migrations", "auth_permission", "games_turn_words")
ONLY_LISTED = (Assignment, Tally)
# Shipped cases whose clues were rewritten after a release. Unedited, each gets a new version.
_MENDED = ("penguin-lunch", "runaway-mayor", "tortoise-escape", "wedding-cake")
NEW_CLUES = {"0.1.0": [slug + ending for slug in _MENDED for ending in ("", "-it")]}


def tables_of(path):
    """Each table's columns and rows."""
    tables = {}
    with closing(sqlite3.connect(path)) as database:
        for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            if not name.startswith(MAY_CHANGE):
                found = database.execute(f"SELECT * FROM {name}")
                tables[name] = [column[0] for column in found.description], set(found)
    return tables


def rewritten_cells(release):
    """By table: the rows, and their only columns, that publishing the new clues may change."""
    slugs = NEW_CLUES.get(release, [])
    cases = Scenario.objects.filter(slug__in=slugs)
    items = ShippedItem.objects.filter(key__in=[f"scenario/{slug}" for slug in slugs])
    return {
        rows.model._meta.db_table: (set(rows.values_list("pk", flat=True)), columns)
        for rows, columns in (
            (cases, ("version_id", "updated_at")),
            (FactRow.objects.filter(scenario__in=cases), ("clue",)),
            (items, ("digest",)),
        )
    }


def without(rows, columns, keys, changed):
    return {
        tuple(None if name in changed else cell for name, cell in zip(columns, row, strict=True))
        if keys and row[columns.index("id")] in keys
        else row
        for row in rows
    }


@pytest.fixture(scope="module", params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def tables(release, tmp_path_factory, django_db_blocker):
    """Puts a migrated copy in the test database's place, and gives what it held before."""
    path = tmp_path_factory.mktemp("released") / "rogue.sqlite3"
    path.write_bytes(lzma.decompress((FOLDER / release / DATABASE).read_bytes()))
    before, usual = tables_of(path), connections["default"]
    connections["default"] = usual.copy()
    connection.settings_dict["NAME"] = path
    ContentType.objects.clear_cache()
    try:
        with django_db_blocker.unblock():
            prepare_database()
            yield before
    finally:
        connection.close()
        connections["default"] = usual
        ContentType.objects.clear_cache()


@pytest.fixture
def staff(tables):
    client = Client()
    client.force_login(User.objects.get(username="admin"))
    return client


def test_a_release_is_kept():
    assert RELEASES


def test_every_row_keeps_every_value(tables, release):
    """A migration that renames or rewrites something must account for it here."""
    rewritten = rewritten_cells(release)
    for name, (columns, rows) in tables.items():
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {', '.join(f'+{name}.`{c}`' for c in columns)} FROM {name}")
            now, cells = cursor.fetchall(), rewritten.get(name, ((), ()))
        assert without(rows, columns, *cells) <= without(now, columns, *cells), name


def test_a_case_with_new_clues_gets_a_version_that_differs_in_nothing_else(tables, release):
    shipped = {entry.slug: entry.case for entry in shipped_cases()}
    but_clues = {"facts": {"__all__": {"clue"}}}
    for slug in NEW_CLUES.get(release, []):
        scenario = Scenario.objects.get(slug=slug)
        old, new = (version.case for version in scenario.versions.order_by("pk"))
        assert old != new == scenario.version.case == scenario.as_case() == shipped[slug]
        assert old.model_dump(exclude=but_clues) == new.model_dump(exclude=but_clues)


def test_todays_models_read_the_rows(tables):
    for model in apps.get_models():
        list(model._base_manager.all())

    assert set(Session.objects.values_list("game", flat=True)) <= games().keys()
    assert list(Turn.objects.filter(kind="note").values_list("text", flat=True)) == AWKWARD
    assert Session.objects.filter(consented=False, status=Status.FINISHED).count() == 1
    assert Session.objects.get(status=Status.PLAYING).load().open
    study = Study.objects.get(name="people")
    assert (study.registered_plan.games, study.plan.games) == (2, 3)
    assert study.enrolments.get().participant == "scripted-1"
    assert Caps.objects.get().daily_dollars == 7
    assert User.objects.get(username="ada").has_perm("games.export_session")


def test_every_admin_page_opens(staff):
    request = staff.get(reverse("admin:index")).wsgi_request
    for model, model_admin in admin.site._registry.items():
        page = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        keys = model_admin.get_queryset(request).values_list("pk", flat=True)
        shown = keys if model in (Session, Study) else keys[: model not in ONLY_LISTED]
        for address in (
            reverse(f"{page}_changelist"),
            *(reverse(f"{page}_change", args=[key]) for key in shown),
        ):
            response = staff.get(address, follow=True)
            assert response.status_code == 200, address
            # That is where the admin sends whoever asks for a row that it cannot find.
            assert response.request["PATH_INFO"] != reverse("admin:index"), address


def test_old_games_are_found_by_their_words(staff):
    found = staff.get(reverse("admin:games_session_changelist"), {"q": "jetty"})
    assert found.context["cl"].result_count >= 1


def test_every_finished_game_is_replayed(tables, client):
    """But for a branch and a private table of several people, which no stranger may see."""
    for game in Session.objects.filter(status=Status.FINISHED).exclude(game="narrator"):
        is_shared = not game.public and game.seats.filter(holder=Holder.PERSON).count() > 1
        status = 404 if game.branch_of_id or is_shared else 200
        assert client.get(f"/replay/{game.share_token}/").status_code == status, game


def test_every_seat_of_a_revealed_game_has_a_result(tables):
    seats = Seat.objects.exclude(session__revealed_at=None).exclude(session__game="narrator")

    assert len({seat.session.game for seat in seats}) == 5
    assert all(result_of(seat.session, seat.name)["headline"] for seat in seats)


def test_every_measure_keeps_its_figure(tables, release):
    """A change to one of these needs a correction in analysis/findings/corrections.py."""
    kept = [row for row in kept_figures() if row["release"] == release]
    now = list(figures_now(release))

    assert kept and [row for row in kept if row not in now] == []


def test_the_reports_and_the_frozen_finding_keep_their_figures(staff):
    assert_lamp_keeps_its_figures(staff)
    assert "One more person." in staff.get(reverse("study-report", args=["people"])).text
    frozen = " ".join(strip_tags(staff.get(Finding.objects.get().get_absolute_url()).text).split())
    assert "style=even 25% 1 of 4 · interval 4.6–70%" in frozen
    assert "style=classic 75% 3 of 4 · interval 30–95%" in frozen


def test_the_frozen_finding_names_the_faults_that_were_corrected_since(staff, release):
    is_faulty = release == "0.1.0"
    finding, fault = Finding.objects.get(), "Games that shared a deal or a case"
    for page in (
        finding.get_absolute_url(),
        reverse("findings"),
        reverse("admin:analysis_finding_change", args=[finding.pk]),
    ):
        text = staff.get(page).text
        assert (fault in text) == is_faulty
        assert "The judge also read" not in text
    listed = staff.get(reverse("admin:analysis_finding_changelist")).text
    assert ("Corrected since" in listed) == is_faulty
    italian = staff.get(finding.get_absolute_url(), headers={"accept-language": "it"}).text
    assert ("Le partite con la stessa distribuzione" in italian) == is_faulty
