from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from booth import score
from games.models import Origin, Session
from tests.booth import played

pytestmark = pytest.mark.django_db


def boards():
    return score.since(timezone.now() - timedelta(hours=1)).boards


def page(client, zone="UTC"):
    return client.get(reverse("projector-boards"), {"zone": zone}).text


def test_people_and_the_rule_are_scored_on_the_same_games_and_ties_stand_apart(client):
    played.store(3, person=True, rule=False)
    played.store(2, person=False, rule=True)
    played.store(1, person=True, rule=True)
    played.store(4, person=True, rule=None)
    (board,) = boards()
    assert [(rate.count, rate.total) for rate in (board.people, board.rule)] == [(4, 6), (3, 6)]
    assert board.latest[-1] == (True, None)
    text = page(client)
    assert "People lead" in text
    assert "Left out: 4 games with a tie in words, or one machine unheard. People won 4." in text
    assert "MARKER" not in text


@pytest.mark.parametrize(
    ("person", "rule", "headline"),
    [(False, True, "The rule leads"), (True, True, "Dead level"), (True, None, "No contest yet")],
)
def test_the_headline_follows_the_count(client, person, rule, headline):
    played.store(person=person, rule=rule)
    assert headline in page(client)


def test_chance_is_the_range_of_a_tossed_coin():
    assert score.Board.of("informed", [score.Point(True, False)] * 100).luck == (40, 60)


def test_misinformed_rogues_have_a_board_of_their_own(client):
    played.store(2, person=True, rule=False)
    played.store(3, person=False, rule=True, briefing="cover_only")
    assert [(b.is_misinformed, b.lead) for b in boards()] == [(False, 2), (True, -3)]
    assert "misinformed, not lying" in page(client)


@pytest.mark.parametrize(
    "fields", [{"origin": Origin.PROGRAM}, {"spoiled": True}, {"revealed_at": None}], ids=str
)
def test_only_a_persons_first_verdict_on_a_case_counts(client, fields):
    played.store(person=True, rule=True, **fields)
    assert "Nobody has played yet today" in page(client)


def test_the_day_is_the_halls(client, monkeypatch):
    played.store(person=True, rule=False, created_at=datetime(2026, 6, 1, 21, 30, tzinfo=UTC))
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 6, 1, 22, 30, tzinfo=UTC))
    assert "People lead" in page(client, "America/New_York")
    assert "Nobody has played" in page(client, "Europe/Rome")


@pytest.mark.parametrize("zone", ["Mars/Olympus", "../etc", "", "Europe", "a\0b", "x" * 999])
def test_an_unknown_zone_is_refused(client, zone):
    assert client.get(reverse("projector-boards"), {"zone": zone}).status_code == 400


def test_a_game_is_read_once_and_leaves_the_score_when_erased(django_assert_num_queries):
    first, _ = played.store(2, person=True, rule=False)
    boards()
    Session.objects.filter(pk=first.pk).delete()
    with django_assert_num_queries(2):  # The games, and those in which a move failed.
        assert boards()[0].people.total == 1


def test_a_backlog_is_read_in_parts_and_the_page_says_so(client, monkeypatch):
    monkeypatch.setattr(score, "READ_AT_ONCE", 2)
    played.store(3, person=True, rule=False)
    assert "Games to go: 1." in page(client)
    assert boards()[0].people.total == 3


def test_the_qr_code_is_shown_only_for_an_address_that_a_phone_can_reach(client, settings):
    settings.ALLOWED_HOSTS = ["localhost"]
    assert 'class="qr"' not in client.get(reverse("projector"), HTTP_HOST="localhost").text
    settings.ROGUE_SITE_URL = "http://192.168.1.20:8000"
    text = client.get(reverse("projector"), HTTP_HOST="localhost").text
    assert 'class="qr"' in text
    assert "192.168.1.20:8000" in text
