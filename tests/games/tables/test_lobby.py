from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from games.models import Guest, Lobby, Session
from games.tables import lobbies

OPTIONS = {"players": 3, "wolves": 1, "rounds": 1, "games": 1}
START = reverse("play", args=["word_wolf"])


@pytest.fixture
def host():
    client = Client()
    client.post(START, {**OPTIONS, "with": "friends", "public": "on"})
    return client


@pytest.fixture
def link(host):
    return Lobby.objects.get().get_absolute_url()


def joined(link, **agreement):
    client = Client()
    client.post(link, agreement)
    return client


def report(client, link, **fields):
    return client.post(f"{link}presence/", fields).json()


def people():
    return Session.objects.get().seats.filter(holder="person").count()


def run_out_the_timer():
    Lobby.objects.update(fill_at=timezone.now())


def test_a_full_table_starts_and_one_more_gets_a_clear_way_out(host, link):
    late = Client()
    assert "Take a seat" in late.get(link).text
    friends = [joined(link), joined(link)]

    page = late.post(link).text

    assert people() == 3
    assert "started without you" in page
    assert START in page
    for client in (host, *friends):
        assert client.get(link).url == Session.objects.get().get_absolute_url()


def test_models_fill_the_table_when_the_timer_ends_and_only_those_present_are_seated(host, link):
    closed_the_tab, reading = joined(link), Client()
    report(closed_the_tab, link, leaving="1")
    fell_silent = joined(link)
    Guest.objects.filter(visitor=fell_silent.session["visitor"]).update(
        seen_at=timezone.now() - timedelta(minutes=1)
    )
    assert report(reading, link)["present"] == 1
    run_out_the_timer()

    assert report(host, link)["started"]

    assert people() == 1
    assert Session.objects.get().seats.filter(holder="model", model__isnull=False).count() >= 2
    for client in (closed_the_tab, fell_silent, reading):
        assert "started without you" in client.get(link).text


def test_a_host_who_is_away_sending_the_link_keeps_a_seat(host, link):
    Guest.objects.update(seen_at=timezone.now() - timedelta(minutes=2))
    friend = joined(link)
    assert report(friend, link)["present"] == 2

    friend.post(link, {"start": ""})

    assert host.get(link).url == Session.objects.get().get_absolute_url()


def test_someone_who_has_taken_no_seat_cannot_start_the_game(host, link):
    stranger = Client()
    run_out_the_timer()

    stranger.post(link, {"start": ""})

    assert not report(stranger, link)["started"]


def test_a_refresh_keeps_the_place_and_an_empty_lobby_waits_afresh(host, link):
    report(host, link, leaving="1")
    run_out_the_timer()

    lobby = report(host, link)

    assert (lobby["started"], lobby["present"]) == (False, 1)
    assert lobby["seconds_left"] > 60


@pytest.mark.parametrize(("agreement", "public"), [({"public": "on"}, True), ({}, False)])
def test_a_game_is_public_only_if_everyone_agreed(host, link, agreement, public):
    joined(link, **agreement)

    host.post(link, {"start": ""})

    session = Session.objects.get()
    assert (session.public, session.timed, people()) == (public, True, 2)
    assert (str(session.pk) in Client().get(reverse("watch")).text) == public
    assert Client().get(reverse("watch-game", args=[session.pk])).status_code == (
        200 if public else 404
    )


def test_a_forgotten_lobby_is_cleared_away(host, link):
    Session.objects.update(created_at=timezone.now() - 2 * lobbies.FORGOTTEN)

    Client().post(START, {**OPTIONS, "with": "friends"})

    assert host.get(link).status_code == 404


def test_options_that_make_no_game_are_refused_with_their_cause(client):
    page = client.post(START, {**OPTIONS, "wolves": 2, "with": "friends"}).text

    assert "at most 1" in page
    assert not Session.objects.exists()


def test_only_so_many_games_of_models_alone_run_at_once(client):
    for _ in range(4):
        client.post(START, {**OPTIONS, "with": "nobody"})

    assert list(Session.objects.values_list("origin", "public")) == [("models", True)] * 2
