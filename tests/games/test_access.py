"""Every public route is walked, before and after a game or a case is hidden."""

import re
from copy import deepcopy

import pytest
from django.conf import settings
from django.test import Client
from django.urls import get_resolver, reverse

from booth.kiosk import VISIT
from games import record
from games.daily import days
from games.live.routing import websocket_urlpatterns
from games.models import Holder, Lobby, Origin, Seat, Series, Session, Status, Turn
from games.models.seat import digest
from games.starting import start
from moderation import reviews, screen
from moderation.models import Policy, Review, Standing
from narrator.models import Design
from rogue_games.free_chat.rules import FreeChat
from rogue_games.interrogation.kit import CASE
from scenarios.saving import save_case
from tests.accessibility.test_every_page import STAFF_ONLY, routes
from tests.analysis.studies.test_people import come, opened
from tests.booth.test_kiosk import pair
from tests.participants.people import Person
from tests.support.stored_games import play, store

MARKER = "Zanzibar"
# A new route goes in one of these two sets. The walk checks that it is in the right one.
SHOWING = {
    "",
    "api/sessions",
    "cases/<slug:slug>/",
    "games/",
    "games/<uuid:session_id>/",
    "lobby/<slug:token>/",
    "narrator/",
    "replay/<slug:token>/",
    "replay/<slug:token>/frames/",
    "series/<uuid:series_id>/",
    "series/<uuid:series_id>/after/<int:index>/",
    "watch/",
    "watch/<uuid:session_id>/",
    "ws/games/<uuid:session_id>/",
    "ws/games/<uuid:session_id>/watch/",
}
SILENT = {
    "booth/",
    "booth/begin/",
    "booth/busy/",
    "booth/pair/",
    "booth/reset/",
    "booth/score/",
    "booth/score/boards/",
    "booth/welcome/",
    "booth/withdraw/",
    "consent/",
    "daily/",
    "daily/<date:day>/",
    "daily/archive/",
    "findings/",
    "findings/<int:pk>/",
    "findings/<slug:game>/",
    "games/<uuid:session_id>/dictation/",
    "games/<uuid:session_id>/dictation/audio/",
    "games/<uuid:session_id>/service/",
    "games/<uuid:session_id>/study/",
    "healthz",
    "i18n/catalog.js",
    "i18n/setlang/",
    "ladder/",
    "livez",
    "lobby/<slug:token>/presence/",
    "play/<slug:game>/",
    "report/case/<slug:slug>/",
    "report/game/<uuid:session_id>/",
    "report/replay/<slug:token>/",
    "setup/",
    "study/<slug:token>/",
    "study/<slug:token>/presence/",
    "ws/games/<uuid:session_id>/seat/<slug:token>/",
    "your-data/",
    "your-data/delete/",
    "your-data/download/",
    "your-data/withdraw/",
}
OWN = {"games/", "games/<uuid:session_id>/", "ws/games/<uuid:session_id>/"}
REPLAYS = {"replay/<slug:token>/", "replay/<slug:token>/frames/"}
SPECTATOR = "ws/games/<uuid:session_id>/watch/"
SERIES = {"series/<uuid:series_id>/", "series/<uuid:series_id>/after/<int:index>/"}


@pytest.fixture(autouse=True)
def _site(transactional_db, provider):
    yield
    screen.forget()


@pytest.fixture
def leaks(seats):
    """The routes that give a browser the marker, or an address of these games that it lacked."""

    def read(browser, route, path):
        if route.startswith("ws/"):
            cookie = f"{settings.SESSION_COOKIE_NAME}={browser.session.session_key}"
            socket = seats.open(path, origin=seats.site.url, additional_headers={"Cookie": cookie})
            while socket.read()["type"] not in ("state", "error"):
                pass
            socket.socket.close()
            return str(socket.frames)
        if route == "api/sessions":
            status, made = seats.post({"game": "interrogation", "scenario": "jar"})
            return read(browser, "ws/", made["socket"]) if status == 201 else str(made)
        response = browser.get(path, follow=True)
        return (browser.post(path, follow=True) if response.status_code == 405 else response).text

    def walk(browser, games):
        values = {
            "session_id": [game.pk for game in games],
            "token": [*(game.share_token for game in games), "lobby"],
            "series_id": Series.objects.values_list("pk", flat=True),
            "slug": ["jar"],
            "game": ["interrogation", "word_wolf"],
            "day": [days.today()],
            "index": [1],
            "pk": [1],
        }
        secrets = [MARKER, *(str(each) for game in games for each in (game.pk, game.share_token))]
        found, cookies, kept = set(), browser.cookies, dict(browser.session.items())
        for route in SHOWING | SILENT:
            paths = [f"/{route}"]
            for part, name in re.findall(r"(<\w+:(\w+)>)", route):
                paths = [path.replace(part, str(each)) for path in paths for each in values[name]]
            for path in paths:
                # Some routes forget the visitor, and the rest must still meet them.
                browser.cookies = deepcopy(cookies)
                del browser.cookies[settings.SESSION_COOKIE_NAME]
                (session := browser.session).update(kept)
                session.save()
                text = read(browser, route, path)
                if any(secret in text for secret in secrets if secret not in path):
                    found.add(route)
        browser.cookies = cookies
        return found

    return walk


def case_of(**fields):
    case = save_case(CASE.model_copy(update={"title": MARKER}), slug="jar", **fields)
    case.publish()
    return case


def finished(name, visitor, **fields):
    game = play(name)
    seat = "interrogator" if name == "interrogation" else game.seats()[0]
    [session] = store([game], people=[seat], origin=Origin.WEB, **fields)
    session.seats.filter(name=seat).update(visitor=visitor)
    Turn.objects.filter(session=session).exclude(seat="").exclude(text="").update(text=MARKER)
    return session


def series_of(game):
    series = Series.objects.create(length=1, language="en", public=True)
    series.games.create(index=1, session=game, seating=[])


def lobby_of(game):
    Lobby.objects.create(session=game, token="lobby", options={}, capacity=2, fill_at=game.ended_at)


def chatting(visitor, **fields):
    program = Seat(holder="program", token_digest=digest("another"))
    sides = {"A": Seat.for_person(visitor), "B": program}
    session = start(FreeChat, FreeChat.settings_type(), sides, session=Session(**fields))
    record.act(sides["A"], {"kind": "message", "text": MARKER}, "1")
    return session


def test_every_route_is_walked():
    sockets = {str(entry.pattern) for entry in websocket_urlpatterns}
    pages = {route for route in routes(get_resolver()) if not route.startswith(STAFF_ONLY)}
    assert pages | sockets == SHOWING | SILENT


@pytest.mark.parametrize("fields", [{}, {"maker": "maker", "listed": False}], ids=["ours", "made"])
def test_a_removed_case_is_on_no_route(leaks, admin_user, fields):
    case = case_of(**fields)
    games = [finished("interrogation", "ana", scenario_version=case.version, public=True)]
    listed = set() if fields else {"", "api/sessions"}
    shown = {"cases/<slug:slug>/", "replay/<slug:token>/", SPECTATOR} | listed
    assert leaks(Client(), games) & SHOWING >= shown

    review = Review.objects.get_or_create(scenario=case)[0]
    reviews.decide(review, Standing.REMOVED, admin_user)
    # As a program could, past the studio's refusal.
    case.listed = True
    case.save()
    case.publish()

    assert leaks(Client(), games) == set()


def test_a_withdrawn_game_is_on_no_route(leaks):
    ana = Person()
    ana.answer()
    table = finished("word_wolf", ana.visitor, public=True)
    series_of(table)
    games = [table, chatting(ana.visitor, public=True)]
    lobby_of(table)
    watched = {"watch/", "watch/<uuid:session_id>/", "lobby/<slug:token>/", SPECTATOR}
    assert leaks(Client(), games) == REPLAYS | SERIES | watched

    ana.post(reverse("withdraw-consent"))

    assert leaks(Client(), games) == set()
    assert ana.get(reverse("replay", args=[table.share_token])).status_code == 200
    later = finished("word_wolf", ana.visitor, created_at=Session().created_at)
    assert Client().get(reverse("replay", args=[later.share_token])).status_code == 200


@pytest.mark.parametrize("leaving", ["Next player", "Back"])
def test_a_kiosks_last_visitor_is_on_no_route(leaks, leaving):
    tablet = pair(Person())
    tablet.post(reverse("kiosk-begin"), follow=True)
    case = case_of(maker=tablet.visitor, listed=False)
    games = [
        finished("interrogation", tablet.visitor, scenario_version=case.version),
        table := finished("word_wolf", tablet.visitor),
        talk := Session.objects.create(game="narrator", settings={}, status=Status.FINISHED),
    ]
    talk.seats.create(name="player", holder=Holder.PERSON, visitor=tablet.visitor)
    Design.objects.create(session=talk, scenario=case)
    lobby_of(table)
    if leaving == "Next player":
        made = {"cases/<slug:slug>/", "narrator/"}
        assert leaks(tablet, games) == OWN | REPLAYS | made | {"lobby/<slug:token>/"}
        tablet.post(reverse("kiosk-reset"), {"visit": tablet.session[VISIT]})
    else:
        tablet.get(reverse("kiosk"))

    assert "We hold no game of yours" in tablet.get(reverse("your-data")).text
    assert leaks(tablet, games) == set()


def test_minors_are_shown_no_other_peoples_table_but_by_its_link(leaks):
    table = finished("word_wolf", "ana", public=True)
    series_of(table)
    lobby_of(table)
    Policy.objects.create(for_minors=True)
    assert leaks(Client(), [table]) == REPLAYS

    table.turns.filter(text=MARKER).update(text=f"{MARKER} is on discord.gg/abc123")
    Review.objects.all().delete()

    assert leaks(Client(), [table]) == set()


def test_a_spectator_is_turned_away_once_the_game_is_hidden(seats):
    ana = Person()
    ana.answer()
    game = chatting(ana.visitor, public=True)
    spectator = seats.open(f"/ws/games/{game.pk}/watch/")
    spectator.until(type="state")

    ana.post(reverse("withdraw-consent"))
    seats.as_visitor(game, ana.visitor).send(type="leave")

    assert spectator.read()["code"] == "not_found"


def test_a_study_deals_a_removed_case_to_nobody(admin_user):
    case = case_of()
    study = opened(game="interrogation", settings={})
    reviews.decide(Review.objects.create(scenario=case), Standing.REMOVED, admin_user)

    assert "paused just now" in come(study, "p1").text
    assert not Session.objects.exists()
    study.refresh_from_db()
    assert study.status == "paused" and "taken down" in study.paused_because
