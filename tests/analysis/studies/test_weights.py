"""A study of the embedded model rests on its weights."""

import hashlib

import pytest
from django.utils import timezone

from analysis.reports.report import build
from analysis.studies import control
from analysis.studies.control import NeedsAmendment, Venue
from providers.selection import default_model
from tests.analysis.studies.helpers import plan

FIRST = hashlib.sha256(b"GGUF first").hexdigest()


@pytest.fixture
def weights(db, settings, tmp_path):
    path = tmp_path / "chat.gguf"
    path.write_bytes(b"GGUF first")
    settings.ROGUE_MODEL, settings.ROGUE_CACHE_DIR = str(path), tmp_path / "cache"
    return path


def start(**options):
    return control.start(plan(), Venue.COMMAND, **options)


def test_other_weights_under_the_same_name_need_an_amendment(weights):
    assert FIRST in build(start(), "").methods["Models"]
    weights.write_bytes(b"GGUF the second")
    with pytest.raises(NeedsAmendment, match=f"weights: {FIRST} → "):
        start()
    assert start(amendment="A newer build.").registered["models"]["chat-gguf"]["weights"] == FIRST


def test_a_snapshot_from_before_weights_were_recorded_raises_no_alarm(weights):
    study = start()
    del study.snapshot["models"]["chat-gguf"]["weights"]
    study.save()
    assert "SHA-256" not in build(study, "").methods["Models"]
    assert not start().amendments.exists()


def test_a_study_remembers_its_weights_while_their_file_is_gone(weights):
    start()
    default_model().calls.create(weights=FIRST, started_at=timezone.now())
    weights.unlink()
    start()
    weights.write_bytes(b"GGUF the second")
    with pytest.raises(NeedsAmendment, match="weights"):
        start()
