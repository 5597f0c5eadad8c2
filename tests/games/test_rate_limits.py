import contextlib
import itertools

import pytest
from django.test import Client
from limits import parse

from games import rate_limits
from games.rules.refusal import Refusal
from participants.models import ConsentForm
from tests.support.services import Redis, free_ports, shared_folder
from tests.support.waiting import eventually


@pytest.fixture(autouse=True)
def limits_on(settings, monkeypatch):
    settings.ROGUE_RATE_LIMITS = True
    monkeypatch.setattr(rate_limits, "_redis_failed_at", -1e9)
    rate_limits._in_this_process.storage.reset()
    yield
    rate_limits._in_this_process.storage.reset()


def started(times, **who):
    count = 0
    for _ in range(times):
        with contextlib.suppress(Refusal):
            rate_limits.count_start(**who)
            count += 1
    return count


def test_a_class_of_30_starts_games_from_one_address_despite_one_who_hammers(provider, jar):
    assert started(1000, address="127.0.0.1", visitor="clown") == 20

    pupils = [Client() for _ in range(30)]

    assert {pupil.post("/cases/jar/").status_code for pupil in pupils * 2} == {302}


def test_fresh_cookies_and_fresh_addresses_in_one_network_meet_the_addresss_limit():
    tries = (started(1, address=f"2001:db8::{n:x}", visitor=f"v{n}") for n in range(610))

    assert sum(tries) == 600
    assert started(1, address="2001:db8:0:1::1") == 1


def test_reports_and_answers_from_one_network_share_a_limit(jar, monkeypatch):
    monkeypatch.setattr(rate_limits, "STARTS_PER_ADDRESS", parse("1 per minute"))
    monkeypatch.setattr("moderation.views.REPORTS_PER_ADDRESS", parse("1 per minute"))
    answer = {"answer": "agreed", "version": ConsentForm.objects.in_force("en").version}

    for path, data in {"/report/case/jar/": {"reason": "other"}, "/consent/": answer}.items():
        addresses = ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1")
        replies = [Client(REMOTE_ADDR=address).post(path, data) for address in addresses]
        assert [reply.status_code for reply in replies] == [302, 429, 302]


def test_sockets_that_have_gone_quiet_are_forgotten(monkeypatch):
    monkeypatch.setattr(rate_limits, "FRAMES_PER_SOCKET", parse("100 per second"))
    kept = rate_limits._in_this_process.storage.events
    for number in range(50):
        rate_limits.count_frame(f"gone {number}")
    newcomers = itertools.count()

    def are_forgotten():
        rate_limits.count_frame(f"new {next(newcomers)}")
        return not any("gone" in key for key in list(kept))

    assert not are_forgotten()
    eventually(are_forgotten)


def test_limits_are_shared_through_redis_and_still_hold_while_it_is_down(settings, tmp_path):
    redis = Redis(tmp_path, *free_ports(1))
    settings.REDIS_URL = redis.url
    redis.start()
    try:
        assert started(15, address="a", visitor="ana") == 15
        rate_limits._in_this_process.storage.reset()
        assert started(15, address="a", visitor="ana") == 5
    finally:
        redis.stop()

    assert started(30, address="a", visitor="bo") == 20


def test_redis_may_be_reached_by_its_socket(settings):
    with shared_folder() as folder:
        redis = Redis(folder, *free_ports(1), with_socket=True)
        settings.REDIS_URL = redis.socket_url
        redis.start()
        try:
            assert started(15, address="a", visitor="ana") == 15
            rate_limits._in_this_process.storage.reset()
            assert started(15, address="a", visitor="ana") == 5
        finally:
            redis.stop()
