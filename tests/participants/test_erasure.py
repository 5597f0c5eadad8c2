"""An erasure outlives backups and travels with exports, and a maker's case needs their consent."""

import shutil
import subprocess
import sys
from contextlib import nullcontext
from datetime import timedelta
from functools import partial
from pathlib import Path

import pytest
from django.db import connection
from django.utils import timezone

from analysis.studies import control
from analysis.studies.errors import CannotRun
from analysis.studies.models import LostGames
from games.live import warming
from games.models import Origin, Session
from narrator.kit import DRAFT
from narrator.models import Design
from participants import consent, erasing, erasing_again, retention, tombstones
from participants.models import Answer, ConsentForm, Policy, Tombstone
from providers.models import ModelCall
from providers.selection import default_model
from rogue_games.interrogation.kit import CASE
from rogue_site.backups import saving
from scenarios import publishing
from scenarios.files.text import BadFile, TextFile
from scenarios.models import Scenario
from scenarios.saving import save_case
from tests.analysis.exchange.stocked import PLAN, another_site, rogue, rows
from tests.analysis.reported import enrol, in_series, interrogations, study_of
from tests.narrator.making import Maker
from tests.participants.people import consenting, tables_holding
from tests.participants.test_your_data import interrogate
from tests.rogue_site.test_backups import Site
from tests.support.filling import fill_any_form
from tests.support.stored_games import store_games

MARKER = "vqzkerased"
ANA, BEN = "a4" * 16, "be" * 16


def files_holding(text, folder):
    """Read by another process: closing a file here would drop this one's locks on SQLite."""
    search = (
        "import pathlib, sys; print(*(f.name for f in pathlib.Path(sys.argv[2]).rglob('*') "
        "if f.is_file() and sys.argv[1].encode() in f.read_bytes()))"
    )
    return subprocess.check_output([sys.executable, "-c", search, text, folder], text=True).split()


def kept_prompts():
    """The openings that the embedded model would save to disk, of every stored game."""
    for session in Session.objects.all():
        game, models = session.load(), dict.fromkeys(session.seated, default_model())
        for prompt, openings in warming.openings(game, models).items():
            if warming._may_keep(session, game, models, prompt):
                yield openings


def played_by(visitor, words, game="interrogation", seat="interrogator", **fields):
    (session,) = store_games(game, 1, people=[seat], **{"origin": Origin.WEB} | fields)
    session.seats.filter(holder="person").update(visitor=visitor, consent=1)
    session.turns.exclude(text="").update(text=words)
    return session


def case_by(visitor, *, consented, **fields):
    case = save_case(CASE, slug=visitor[:24], maker=visitor, **fields)
    case.publish()
    talk = played_by(visitor, MARKER, "narrator", "maker", consented=consented)
    Design.objects.create(session=talk, scenario=case)
    return case


def test_an_erased_players_words_are_in_no_file_no_restored_backup_and_no_later_import(
    site, seats, provider, jar, content, settings, tmp_path
):
    provider.respond = fill_any_form
    person, other = consenting(), consenting()
    interrogate(person, seats, MARKER)
    kept = interrogate(other, seats, "othersword")
    provider.script("Who cooks?", DRAFT | {"situation": f"{DRAFT['situation']} So {MARKER}."})
    maker = Maker(seats)
    maker.pages = person
    maker.start()
    maker.say(f"About {MARKER}")
    other.start(f"/cases/{maker.draft().scenario.slug}/")
    visitor, data = person.visitor, settings.ROGUE_DATA_DIR
    saving.save(backup := tmp_path / "backup.zip")
    rogue("export", tmp_path / "before")
    assert files_holding(MARKER, tmp_path / "before")
    assert files_holding(MARKER, data) or connection.vendor != "sqlite"
    assert ModelCall.objects.filter(request_parts__contains=MARKER).exists()
    openings = list(kept_prompts())
    assert openings and MARKER not in repr(openings)

    person.delete_data()

    assert files_holding(MARKER, data) == []
    assert tables_holding(MARKER) == tables_holding(visitor) == set()

    assert "erased or withdrawn since: 2." in rogue("import", tmp_path / "before")
    assert tables_holding(MARKER) == set()
    assert list(Session.objects.all()) == [kept]

    # The database is lost and the file is not, and then the other way round.
    restored = Site(tmp_path / "restored")
    restored.sqlite.parent.mkdir()
    file = shutil.copy(data / tombstones.FILE, restored.sqlite.parent)
    for options in ([], ["--overwrite"]):
        assert "and now again: 3." in restored.run("restore", backup, *options)
        assert files_holding(MARKER, restored.sqlite.parent) == []
        assert files_holding("othersword", restored.sqlite.parent)
        assert (
            restored.query(f"SELECT 1 FROM participants_consent WHERE visitor = '{visitor}'") == []
        )
        Path(file).unlink()


@pytest.mark.parametrize("order", [("early", "late"), ("late", "early")])
def test_a_second_site_honours_a_later_export_whichever_comes_first(db, tmp_path, settings, order):
    with another_site():
        study, form = study_of(PLAN), ConsentForm.objects.in_force("en")
        case = case_by(ANA, consented=True)
        played_by("a friend", "on her case", scenario_version=case.version)
        in_series([played_by(ANA, MARKER)])
        enrol(study, [played_by(ANA, MARKER, origin=Origin.ENROLLED)], "style=even")
        played_by(BEN, "withdrawn")
        rogue("export", tmp_path / "early")
        erasing.forget(ANA)
        consent.record(BEN, form, Answer.AGREED)
        consent.withdraw(BEN)
        # It takes the number of the game that was erased.
        again = played_by(BEN, "agreed again", origin=Origin.ENROLLED, created_at=timezone.now())
        enrol(study, [again], "style=even")
        rogue("export", tmp_path / "late")
    settings.SECRET_KEY = "the second site's"

    for name in (*order, "early"):
        rogue("import", tmp_path / name)

    assert tables_holding(MARKER) == set()
    assert list(Session.objects.for_research()) == [again]
    assert not Scenario.objects.exclude(maker="").exists()
    assert list(LostGames.objects.values_list("reason", "count")) == [("deleted", 1)]
    rogue("export", tmp_path / "onward")
    assert rows(tmp_path / "onward", "tombstones") == rows(tmp_path / "late", "tombstones")


def test_a_withdrawal_outlives_a_database_that_was_put_back_by_hand(db, settings):
    game, form = played_by(ANA, "hers"), ConsentForm.objects.in_force("en")
    consent.record(ANA, form, Answer.AGREED)
    with another_site():
        consent.withdraw(ANA)
        tombstones.file(tombstones.stored())
    with (settings.ROGUE_DATA_DIR / tombstones.FILE).open("a") as file:
        file.write("0123 cut sho")

    assert erasing_again.recall() == 1

    assert not Session.objects.get(pk=game.pk).consented
    assert consent.accepted_version(ANA) is None
    consent.record(ANA, form, Answer.AGREED)
    assert erasing_again.honour() == 0
    assert consent.accepted_version(ANA)


def test_the_dry_run_counts_all_that_goes_and_retention_leaves_no_tombstone(db):
    case = case_by(ANA, consented=False)
    Session.objects.update(created_at=timezone.now() - timedelta(days=31))
    played_by(BEN, "new", scenario_version=case.version, created_at=timezone.now())

    assert retention.due(Policy.get()).count() == retention.enforce() == 2

    assert not (Session.objects.exists() or Scenario.objects.exists() or Tombstone.objects.exists())


def test_retention_spares_a_study_and_its_case_which_the_maker_can_still_delete(db, tmp_path):
    case = case_by(ANA, consented=False)
    enrol(study_of(PLAN), interrogations(4, 4, scenario_version=case.version), "style=even")
    Session.objects.update(created_at=timezone.now() - timedelta(days=31))

    assert retention.due(Policy.get()).count() == retention.enforce() == 1

    assert Session.objects.filter(study_game__isnull=False).count() == 4
    rogue("export", tmp_path)
    assert rows(tmp_path, "scenarios") == []
    erasing.forget(ANA)
    assert not Scenario.objects.exists()


@pytest.mark.parametrize("consented", [True, False])
def test_a_players_case_is_promoted_or_studied_only_with_their_consent(db, provider, consented):
    case = case_by(ANA, consented=consented)
    plan = f'name = "s"\ngame = "interrogation"\ngames = 1\n[settings]\nscenario = "{case.slug}"'
    for use in (
        partial(control.save, TextFile("plan", plan)),
        partial(publishing.promote, case, None),
    ):
        refusal = pytest.raises((CannotRun, BadFile, publishing.NotReady), match="consent")
        with nullcontext() if consented else refusal:
            use()
    assert Scenario.objects.public().exists() == consented


def test_a_case_that_was_promoted_without_consent_is_not_exported_and_goes_with_its_maker(
    db, tmp_path
):
    case = case_by(ANA, consented=False, listed=True)
    played_by(BEN, "on her case", scenario_version=case.version)

    rogue("export", tmp_path)
    erasing.forget(ANA)

    assert rows(tmp_path, "scenarios") == rows(tmp_path, "sessions") == []
    assert not Scenario.objects.exists()


@pytest.mark.parametrize("way", ["export/toml", "export/classic", "duplicate"])
def test_a_curator_cannot_copy_a_case_whose_maker_declined(admin_client, way):
    case = case_by(ANA, consented=False)
    ask = admin_client.post if way == "duplicate" else admin_client.get

    page = ask(f"/admin/scenarios/scenario/{case.pk}/{way}/", follow=True)

    assert "was not copied" in page.text
    assert list(Scenario.objects.all()) == [case]


def test_a_game_that_only_expired_comes_back_whole_with_an_import(db, tmp_path):
    game = played_by(BEN, "kept elsewhere")
    ModelCall.objects.create(
        owner=game.ledger_key, request="{}", reply="Yes.", started_at=game.created_at
    )
    rogue("export", tmp_path)
    erasing.erase_games([game.pk], expired=True)

    rogue("import", tmp_path)
    erasing.finish_erasures()

    assert ModelCall.objects.filter(owner=game.ledger_key, reply="Yes.").exists()
