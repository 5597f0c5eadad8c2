"""The set-up in deploy/, through nginx and TLS."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from websockets.exceptions import InvalidStatus

from tests.support.filling import fill_any_form
from tests.support.production import PROVIDER_KEY
from tests.support.provider import Answer, Gate
from tests.support.services import DATABASE_PASSWORD
from tests.support.waiting import eventually

PASSWORD = "seven green herons"
WORD_WOLF = {"players": 3, "wolves": 1, "rounds": 1, "games": 1}
PLAN = """
name = "two"
game = "free_chat"
games = 2
models = ["default"]
primary = ["looped"]
settings = { messages = 2 }
"""


def play_interrogation(production, path):
    with production.seat(path) as seat:
        seat.act(kind="ask", to="A", text="Where were you?")
        seat.until(type="turn", kind="answer")
        seat.act(kind="ask", to="B", text="And you?")
        seat.until(type="turn", kind="answer")
        seat.act(kind="verdict", accused="B", confidence=70)
        return seat.until(type="reveal")[-1]


def table_for(production, host, friend):
    lobby = production.submit(host, "/play/word_wolf/", **WORD_WOLF, **{"with": "friends"})
    link = lobby.headers["location"]
    production.submit(friend, link)
    production.submit(host, link, start="1")
    return f"/ws{host.get(link).headers['location']}"


def play_word_wolf(seat, words):
    """Answer every request, and return all the frames up to the reveal."""
    frames, answered = [seat.receive(60)], set()
    while frames[-1]["type"] != "reveal":
        assert frames[-1]["type"] != "error", frames[-1]
        for request in frames[-1].get("requests", []):
            if request["key"] not in answered:
                answered.add(request["key"])
                form = request["forms"][0]
                fields = form["fields"].items()
                given = {name: field.get("options", [words])[0] for name, field in fields}
                seat.act(kind=form["kind"], **given)
        frames.append(seat.receive(60))
    return frames


def said(frames):
    return [frame["text"] for frame in frames if frame.get("kind") == "statement"]


def test_players_on_different_processes_play_one_game_to_its_end(production):
    production.provider.respond = fill_any_form
    first, second = production.webs
    with production.browser() as ana, production.browser() as ben:
        path = table_for(production, ana, ben)
        with (
            production.seat(path, browser=ana, on=first) as one,
            production.seat(path, browser=ben, on=second) as other,
            ThreadPoolExecutor() as players,
        ):
            eventually(lambda: (first.sockets, second.sockets) == (1, 1))
            anas, bens = players.map(play_word_wolf, [one, other], ["It is old.", "It is big."])
    assert said(anas) == said(bens)
    assert sorted(said(anas)) == ["It is big.", "It is old.", "Scripted statement."]
    game = path.split("/")[3]
    assert production.query("SELECT status FROM games_session WHERE id = %s", game) == [
        ("finished",)
    ]


def test_the_worker_plays_a_study(production):
    production.provider.respond = fill_any_form
    plan = production.folder / "plan.toml"
    plan.write_text(PLAN)
    production.rogue("study", "run", plan)
    finished = "SELECT 1 FROM analysis_study WHERE name = 'two' AND status = 'finished'"
    eventually(lambda: production.query(finished), seconds=90)
    assert production.webs[0].metric("rogue_workers", "/metrics/site") == 1


def test_the_worker_and_the_site_share_an_endpoints_places_and_a_player_goes_first(production):
    provider, gate = production.provider, Gate()
    provider.respond = fill_any_form
    plan = production.folder / "plan.toml"
    plan.write_text(PLAN.replace('"two"', '"patient"'))
    production.query("UPDATE providers_endpoint SET calls_at_once = 1")
    path = production.new_game()
    player_is_first = "SELECT 1 FROM providers_pace WHERE first_since < now()"
    provider.script(Answer("Held a while.", gate=gate))

    with ThreadPoolExecutor() as others:
        study = others.submit(production.rogue, "study", "run", plan)
        assert gate.reached.wait(180)
        sent = len(provider.requests)
        game = others.submit(play_interrogation, production, path)
        eventually(lambda: production.query(player_is_first))
        assert len(provider.requests) == sent
        gate.release()
        game.result()
        study.result()
    production.query("UPDATE providers_endpoint SET calls_at_once = NULL")
    assert "Where were you?" in provider.requests[sent].prompt


def test_the_first_admin_signs_in_over_https_with_secure_cookies(production):
    link = re.search(r"https://[^/]+(\S+)", production.rogue("prepare", "--admin-link"))[1]
    with production.browser() as browser:
        passwords = {"password1": PASSWORD, "password2": PASSWORD}
        assert production.submit(browser, link, username="ana", **passwords).status_code == 302
        page = browser.get("/admin/")
        assert page.status_code == 200
        assert {cookie.name: cookie.secure for cookie in browser.cookies.jar} == {
            "csrftoken": True,
            "sessionid": True,
        }
    assert page.headers["strict-transport-security"].startswith("max-age=31536000")
    assert link.partition("=")[2] not in production.logs()
    assert "token=" not in production.rogue("prepare", "--admin-link")


def test_the_deployment_check_finds_nothing(production):
    assert "no issues" in production.rogue("check", "--deploy", "--fail-level", "WARNING")


def test_plain_http_leads_to_https(production):
    response = httpx2.get(f"http://127.0.0.1:{production.plain_port}/watch/", trust_env=False)
    assert response.headers["location"] == "https://127.0.0.1/watch/"


def test_another_sites_page_can_neither_send_a_form_nor_open_a_socket(production):
    with production.browser() as browser:
        start = production.submit(browser, "/play/word_wolf/", **WORD_WOLF)
        path = f"/ws{start.headers['location']}"
        for origin in ("https://elsewhere.example", production.url.replace("https", "http")):
            form = {"csrfmiddlewaretoken": browser.cookies["csrftoken"], **WORD_WOLF}
            response = browser.post("/play/word_wolf/", data=form, headers={"Origin": origin})
            assert response.status_code == 403
            with (
                pytest.raises(InvalidStatus, match="403"),
                production.seat(path, browser=browser, origin=origin),
            ):
                pass
        with production.seat(path, browser=browser) as seat:
            seat.until(type="state")


def test_a_visitor_cannot_choose_their_address(production):
    with production.browser() as browser:
        browser.headers["X-Forwarded-For"] = "192.0.2.7"
        production.submit(browser, "/admin/login/", username="mallory", password="wrong")
    addresses = "SELECT host(ip_address) FROM axes_accessattempt WHERE username = 'mallory'"
    assert production.query(addresses) == [("127.0.0.1",)]


def test_only_the_admin_takes_large_uploads(production):
    with production.browser() as browser:
        three_mb = {"file": b"x" * 3 * 2**20}
        assert browser.post("/api/sessions", files=three_mb).status_code == 413
        assert browser.post("/admin/", files=three_mb).status_code == 403


def test_metrics_add_up_over_processes_and_are_not_public(production):
    def figures():
        site = [web.metric("rogue_model_calls_5m", "/metrics/site") for web in production.webs]
        name = "rogue_http_response_seconds_count"
        return site, [web.metric(name, status="404") for web in production.webs]

    _, before = figures()
    play_interrogation(production, production.new_game())
    with production.browser() as browser:
        for path in ["/metrics", "/metrics/site"] * 3:
            assert browser.get(path).status_code == 404
    recent = "SELECT count(*) FROM providers_modelcall WHERE started_at > now() - interval '5 min'"
    eventually(lambda: figures()[0] == [production.query(recent)[0][0]] * 2 != [0, 0])
    assert sum(figures()[1]) - sum(before) == 6


def test_a_backup_is_whole_while_games_are_played_and_a_restore_waits_for_a_stop(production):
    archive = production.folder / "backup.zip"
    with ThreadPoolExecutor() as pool:
        backup = pool.submit(production.rogue, "backup", archive)
        while not backup.done():
            play_interrogation(production, production.new_game())
        backup.result()
    with pytest.raises(AssertionError, match="in use"):
        production.rogue("restore", archive, "--overwrite")
    laptop = {"DATABASE_URL": "", "ROGUE_DATA_DIR": str(production.folder / "laptop")}
    assert "Restored" in production.rogue("restore", archive, **laptop)


def test_every_part_comes_back_after_being_killed(production):
    path = production.new_game()
    for part in production.parts:
        part.kill()
    production.start()
    assert play_interrogation(production, path)["rogue"] in {"A", "B"}


def test_failures_are_logged_as_json_and_no_log_holds_a_secret(production):
    seat_path = production.new_game()
    play_interrogation(production, seat_path)
    [(share_token,)] = production.query(
        "SELECT share_token FROM games_session WHERE id = %s", seat_path.split("/")[3]
    )
    paths = [f"/replay/{share_token}/", "/setup/?token=a-set-up-token", seat_path]
    with production.browser() as browser:
        browser.headers["Referer"] = production.url + paths[0]
        assert browser.get(paths[0]).status_code == 200
        assert browser.post(paths[0]).status_code == 403
        production.postgres.kill()
        with ThreadPoolExecutor() as pool:
            replay, _, health, life = pool.map(browser.get, [*paths[:2], "/healthz", "/livez"])
        assert [each.status_code for each in (replay, health, life)] == [500, 503, 200]
        for web in production.webs:
            assert web.stop() == 0
        assert {browser.get(path).status_code for path in paths} == {502}
        for away in browser.get("/"), browser.post("/play/"):
            assert "Your game is saved" in away.text
            assert away.headers["Content-Type"].startswith("text/html")

    logs = production.logs()
    secrets = [share_token, seat_path.split("/")[-2], "a-set-up-token", PASSWORD]
    for secret in [*secrets, PROVIDER_KEY, DATABASE_PASSWORD]:
        assert secret not in logs
    lines = [json.loads(line) for web in production.webs for line in web.output.splitlines()]
    [failure] = [line for line in lines if "Server Error: /replay/<slug:token>/" in line["message"]]
    assert (failure["level"], failure["status_code"]) == ("ERROR", 500)
    assert "Traceback" in failure["traceback"]
    requests = map(json.loads, (production.folder / "access.log").read_text().splitlines())
    assert ("/replay", "502") in {(line["section"], line["status"]) for line in requests}
