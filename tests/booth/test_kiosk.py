import re

import pytest
from django.contrib.sessions.models import Session as BrowserSession
from django.test import Client
from django.urls import reverse
from limits import parse

from booth.kiosk import COOKIE, VISIT, pairing_code
from booth.models import Kiosk
from games import rate_limits, record
from games.models import Seat, Session, Status
from games.models.lobby import Guest
from games.setups import setups
from games.tables import lobbies
from games.visitors import VISITOR
from tests.participants.people import Person, tables_holding

pytestmark = pytest.mark.usefixtures("case")

TABLET = {"name": "Tablet", "language": "it", "idle_seconds": 60}


def pair(client, language="en"):
    kiosk = Kiosk.objects.create(name="Tablet", language=language)
    client.post(reverse("kiosk-pair"), {"code": pairing_code(kiosk)})
    client.cookies["django_language"] = "en"
    return client


@pytest.fixture
def tablet():
    return pair(Person(), "it")


def start(client):
    return client.post(reverse("case", args=["jar"]))


def reset(client, **more):
    client.get(reverse("home"))
    return client.post(reverse("kiosk-reset"), {"visit": client.session[VISIT], **more})


def ask():
    record.act(Seat.objects.get(holder="person"), {"kind": "ask", "to": "A", "text": "Well?"}, "1")


def test_the_code_in_the_admin_makes_a_browser_a_kiosk_and_signs_it_out(admin_client):
    signed_in = admin_client.session.session_key
    listed = admin_client.post(reverse("admin:booth_kiosk_add"), TABLET, follow=True).text
    assert "http://testserver/booth/pair/" in listed
    code = re.search(r">(\w{4}-\w{4}-\w{4})<", listed)[1]
    for wrong in ("", "ünï", pairing_code(Kiosk.objects.get(), periods_ago=2)):
        assert admin_client.post(reverse("kiosk-pair"), {"code": wrong}).status_code == 400
    response = admin_client.post(reverse("kiosk-pair"), {"code": code}, follow=True)
    assert response.redirect_chain == [(reverse("kiosk"), 302)]
    assert '<html lang="it">' in response.text
    assert 'role="alert"' not in response.text
    assert not BrowserSession.objects.filter(pk=signed_in).exists()


def test_no_link_or_forged_cookie_makes_a_kiosk_or_resets_a_browser(client, tablet):
    game = start(client).url
    client.cookies[COOKIE] = str(Kiosk.objects.get().pk)
    assert client.get(reverse("kiosk")).url == "/"
    assert client.post(reverse("kiosk-begin")).url == "/"
    assert client.post(reverse("kiosk-reset")).url == "/"
    assert "login" in client.post(reverse("admin:booth_kiosk_add"), TABLET).url
    assert "Next player" not in (page := client.get(game)).text
    assert page.status_code == 200


def test_another_site_cannot_reset_a_kiosk(tablet):
    strict = Client(enforce_csrf_checks=True)
    strict.cookies = tablet.cookies
    assert strict.get(reverse("kiosk-reset")).status_code == 405
    assert strict.post(reverse("kiosk-reset")).status_code == 403


def test_a_reset_ends_the_game_and_forgets_its_player(tablet):
    game = start(tablet).url
    key = tablet.session.session_key
    assert reset(tablet).status_code == 204
    assert Session.objects.get().status == Status.ABANDONED
    assert not BrowserSession.objects.filter(pk=key).exists()
    assert tablet.get(game).status_code == 404
    assert game not in tablet.get(reverse("my-games")).text
    assert tablet.cookies["django_language"].value == "it"


def test_a_reset_gives_up_a_place_in_a_lobby(tablet):
    start(tablet)
    lobby = lobbies.open_lobby(setups()["free_chat"], {}, "en")
    Guest.objects.create(lobby=lobby, visitor=tablet.session[VISITOR], agreed_to_be_watched=False)
    reset(tablet)
    assert not Guest.objects.exists()


def test_the_attract_screen_never_lets_one_visitor_go_on_as_another(tablet):
    game = start(tablet).url
    tablet.post(reverse("kiosk-begin"))
    assert tablet.get(game).status_code == 404


def test_a_tab_from_an_earlier_visit_resets_nobody(tablet):
    tablet.get(start(tablet).url)
    tablet.post(reverse("kiosk-reset"), {"visit": "an earlier one"})
    assert Session.objects.get().status == Status.PLAYING


def test_idleness_resets_nobody_who_waits_for_an_answer_unless_the_site_is_paused(tablet, set_caps):
    start(tablet)
    assert tablet.get(reverse("kiosk-busy")).json() == {"busy": False}
    ask()
    assert reset(tablet, idle="").json() == {"busy": True}
    assert Session.objects.get().status == Status.PLAYING
    set_caps(paused=True)
    assert reset(tablet, idle="").status_code == 204


def test_each_visitor_has_limits_of_their_own(tablet, settings, monkeypatch):
    settings.ROGUE_RATE_LIMITS = True
    monkeypatch.setattr(rate_limits, "STARTS_PER_VISITOR", parse("1 per hour"))
    assert [start(tablet).status_code for _ in range(2)] == [302, 429]
    reset(tablet)
    tablet.cookies["django_language"] = "en"
    assert start(tablet).status_code == 302
    assert len(set(Seat.objects.exclude(visitor="").values_list("visitor"))) == 2


def test_a_kiosk_caches_no_page_and_opens_neither_the_admin_nor_a_download(tablet):
    start(tablet)
    assert "no-store" in tablet.get(reverse("home"))["Cache-Control"]
    assert tablet.get(reverse("download-data")).status_code == 403
    login = tablet.post(reverse("admin:login"), {"username": "admin", "password": "password"})
    assert login.status_code == 403
    assert "_auth_user_id" not in tablet.session


def test_a_visitor_withdraws_or_deletes_later_with_their_code(tablet, client):
    welcome = tablet.post(reverse("kiosk-begin"), follow=True).text
    code, guest = re.search(r"<b>(\w{4}-\w{4}-\w{4})</b>", welcome)[1], tablet.visitor
    tablet.answer()
    first = tablet.start()
    reset(tablet)
    tablet.cookies["django_language"] = "en"
    tablet.answer()
    second = tablet.start()
    page, consented = reverse("kiosk-withdraw"), Session.objects.for_research()

    assert "We hold nothing" in client.post(page, {"code": "AAAA-AAAA-AAAA"}).text
    assert "Tick the box" in client.post(page, {"code": code, "delete": ""}).text
    assert set(consented.all()) == {first, second}
    client.post(page, {"code": code.lower().replace("-", " ").replace("0", "o")})
    assert set(consented.all()) == {second}
    assert client.get(first.get_absolute_url()).status_code == 404
    client.post(page, {"code": code, "delete": "", "sure": "on"})
    assert list(Session.objects.all()) == [second]
    assert not tables_holding(guest)


def test_deleting_the_row_frees_the_browser(tablet):
    Kiosk.objects.all().delete()
    assert "Next player" not in tablet.get(reverse("home")).text
    assert tablet.get(reverse("admin:login")).status_code == 200
