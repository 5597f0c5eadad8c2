"""`rogue serve`, and what it and `rogue up` do with a connection before Django sees it."""

import http.client
import subprocess
from ipaddress import ip_network

import httpx2
import pytest
from django.core.exceptions import ImproperlyConfigured
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from rogue_site import environment, proxy_and_origin
from tests.support import rogue_up
from tests.support.provider import ScriptedProvider

pytestmark = pytest.mark.slow

FORWARDED = [(b"x-forwarded-for", b"198.51.100.9, 192.0.2.7"), (b"x-forwarded-proto", b"https")]


@pytest.fixture(scope="module")
def on_a_lan():
    with (
        ScriptedProvider() as provider,
        rogue_up.rogue_up(
            timeout=300, ROGUE_ALLOWED_HOSTS="booth.local", **provider.environment
        ) as server,
    ):
        yield server


@pytest.mark.parametrize(
    ("proxies", "expected"),
    [
        ([], ("10.0.0.5", "http")),
        (["127.0.0.1", "::1"], ("10.0.0.5", "http")),
        (["10.0.0.0/24"], ("192.0.2.7", "https")),
    ],
)
async def test_only_a_named_proxy_is_believed(proxies, expected):
    seen = []

    async def application(scope, receive, send):
        seen.append((scope["client"][0], scope["scheme"]))

    scope = {"type": "http", "scheme": "http", "client": ["10.0.0.5", 1], "headers": FORWARDED}
    await proxy_and_origin.behind([*map(ip_network, proxies)], application)(scope, None, None)
    assert seen == [expected]


@pytest.mark.parametrize(
    ("options", "variables", "words"),
    [
        ([], {}, "Run `rogue prepare` first"),
        (["--processes", "2"], {}, "need REDIS_URL"),
        ([], {"ROGUE_SITE_URL": "https://rogue.test"}, "--proxy 127.0.0.1"),
    ],
)
def test_a_set_up_that_cannot_work_is_refused_in_words(tmp_path, options, variables, words):
    done = subprocess.run(
        [*rogue_up.ROGUE, "serve", "--port", "0", *options],
        cwd=tmp_path,
        env=rogue_up.environment(tmp_path, **variables),
        capture_output=True,
        text=True,
        timeout=90,
    )
    assert done.returncode == 1
    assert words in done.stderr


def test_the_sites_address_is_read_as_a_browser_writes_it():
    assert environment.site_url("HTTPS://Rogue.Test:443/") == "https://rogue.test"
    assert environment.allowed_hosts("a, b", "http://[::1]:81") == ["[::1]", "a", "b"]
    for wrong in ("rogue.test", "https://rogue.test/play", "https://ana:secret@rogue.test"):
        with pytest.raises(ImproperlyConfigured, match="must look like"):
            environment.site_url(wrong)


def test_plain_http_on_a_local_network_keeps_its_cookies(on_a_lan):
    response = httpx2.get(f"{on_a_lan.url}/", headers={"Host": "booth.local"}, trust_env=False)
    assert response.status_code == 200
    assert "Secure" not in response.headers["set-cookie"]
    assert "strict-transport-security" not in response.headers


def test_a_socket_is_refused_to_another_sites_page_even_with_a_token(on_a_lan):
    started = httpx2.post(
        f"{on_a_lan.url}/api/sessions", json={"game": "interrogation"}, trust_env=False
    )
    address = on_a_lan.ws_url + started.json()["socket"]
    with pytest.raises(InvalidStatus, match="403"), connect(address, origin="null", proxy=None):
        pass
    with connect(address, origin=on_a_lan.url, proxy=None) as socket:
        rogue_up.Seat(socket).until(type="state")


@pytest.mark.parametrize(("path", "limit"), [("/api/sessions", 2), ("/admin/", 32)])
def test_a_large_upload_is_refused_before_it_is_sent(on_a_lan, path, limit):
    client = http.client.HTTPConnection(on_a_lan.url.removeprefix("http://"), timeout=30)
    client.request("POST", path, headers={"Content-Length": str(limit * 2**20 + 1)})
    with client.getresponse() as response:
        assert response.status == 413
        assert f"the limit is {limit} MB" in response.read().decode()


def test_an_upload_of_unstated_length_is_cut_off_at_the_limit(on_a_lan):
    client = http.client.HTTPConnection(on_a_lan.url.removeprefix("http://"), timeout=30)
    client.request("POST", "/api/sessions", headers={"Transfer-Encoding": "chunked"})
    client.send(b"%x\r\n" % 2**30 + bytes(2 * 2**20 + 1))
    with client.getresponse() as response:
        assert response.status == 413
    assert on_a_lan.get("/livez").status_code == 200
