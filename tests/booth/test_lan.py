"""Each test has a network namespace of its own, which has no way out."""

import shutil
import subprocess
import sys

import pytest
import segno

from booth import lan
from rogue_common.paths import CONTENT_DIR

WIFI = "ip link add wlan0 type veth peer name ap; ip addr add 192.168.7.20/24 dev wlan0"
UP = "ip link set lo up; ip link set wlan0 up"
DOCKER = "ip link add docker0 type veth peer name box; ip addr add 172.17.0.1/16 dev docker0"
CABLE = "ip link add eth0 type veth peer name hub; ip addr add 10.1.0.5/24 dev eth0"
PLAY_OVER_THE_NETWORK = """
import httpx2
from tests.support.rogue_up import rogue_up
model = {"OPENAI_BASE_URL": "http://127.0.0.1:9/v1", "ROGUE_MODEL": "unused"}
options = ["--lan", "192.168.7.20", "--port", "8123", "--no-browser"]
with rogue_up(options=options, **model) as server:
    print(server.output, server.get("/booth/score/").text)
    for host in ("192.168.7.20", "127.0.0.1", "10.1.0.5"):
        for path in ("/admin/login/", "/setup/"):
            try:
                reply = httpx2.get(f"http://{host}:8123{path}", trust_env=False)
                print(host, path, reply.status_code)
            except httpx2.ConnectError:
                print(host, "is not served")
"""


def in_a_namespace(set_up, code):
    def run(script, *arguments):
        command = ["unshare", "-rn", "sh", "-ec", script, *arguments]
        return subprocess.run(command, cwd=CONTENT_DIR, capture_output=True, encoding="utf-8")

    if not shutil.which("unshare") or run(WIFI).returncode:
        pytest.skip("This machine cannot make a network namespace.")
    done = run(f'{set_up}; exec "$0" -X utf8 -c "$1"', sys.executable, code)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize(
    ("set_up", "address"),
    [
        (f"{CABLE}; {WIFI}; {UP}; ip route add default via 192.168.7.1", "192.168.7.20"),
        (f"{DOCKER}; {WIFI}; {UP}", "192.168.7.20"),
        (f"ip link set lo up; {DOCKER}", "None"),
    ],
    ids=["the default route", "a hotspot", "no network"],
)
def test_the_address_is_found_without_sending_a_packet(set_up, address):
    code = """
from booth import lan
def sent():
    names, counts = (line.split() for line in open("/proc/net/snmp") if line.startswith("Ip:"))
    return counts[names.index("OutRequests")]
print(lan.address(), sent())
"""
    assert in_a_namespace(set_up, code) == f"{address} 0"


def test_rogue_up_lets_the_network_in_and_shows_the_way():
    said = in_a_namespace(f"{CABLE}; {WIFI}; {UP}", PLAY_OVER_THE_NETWORK)
    assert "Admin  http://127.0.0.1:8123/setup/" in said
    assert "192.168.7.20 /admin/login/ 403" in said and "192.168.7.20 /setup/ 403" in said
    assert "127.0.0.1 /admin/login/ 200" in said
    assert "10.1.0.5 is not served" in said
    assert "Play   http://192.168.7.20:8123/" in said
    assert all(line in said for line in lan.qr_code("http://192.168.7.20:8123/", colour=False))
    assert '<p class="address">192.168.7.20:8123</p>' in said


def test_with_no_network_rogue_up_says_what_to_do():
    code = """
from tests.support.rogue_up import rogue_up
try:
    rogue_up(options=["--lan", "--no-browser"]).__enter__()
except RuntimeError as error:
    print(error)
"""
    assert "no address on a local network" in in_a_namespace("ip link set lo up", code)


def test_the_coloured_code_is_black_where_the_symbol_is():
    url = "http://192.168.7.20:8000/"
    lines = [line[len("\x1b[30;107m") : -len("\x1b[0m")] for line in lan.qr_code(url, colour=True)]
    drawn = [[cell in half for cell in line] for line in lines for half in ("█▀", "█▄")]
    symbol = [list(map(bool, row)) for row in segno.make_qr(url).matrix_iter(border=2)]
    assert drawn[:-1] == symbol
