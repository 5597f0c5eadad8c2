"""Ways through the site. Each starts as a newcomer, and together they reach every public page."""

from unittest.mock import patch

from asgiref.sync import sync_to_async as in_database
from django.core.exceptions import PermissionDenied

from analysis.findings.freezing import frozen_content
from analysis.findings.models import Finding
from analysis.studies import control
from booth.kiosk import pairing_code
from booth.models import Kiosk
from games.daily import days
from games.models import Series, Session
from narrator.kit import DRAFT
from providers.selection import NoModel
from rogue_site import setup
from tests.accessibility.tour import LANGUAGE
from tests.analysis.reported import enrol, study_of
from tests.analysis.studies.helpers import plan
from tests.booth import played
from tests.browser.test_castaways import ANYONE
from tests.support.provider import Answer, Gate
from tests.support.stored_games import store_games

CASE = "/cases/moon-flag-it/"


async def empty_pages(tour):
    await tour.visit("home", "/", ".consent-card")
    for path in ("games", "watch", "findings", "consent", "your-data", "booth/score"):
        await tour.visit(f"empty {path}", f"/{path}/")
    await tour.visit("first admin", await in_database(setup.new_link)())


async def errors(tour):
    await tour.visit("404", "/nowhere/", status=404)
    await tour.visit("dead set-up link", "/setup/", status=404)
    for status, error in ((403, PermissionDenied), (500, RuntimeError), (503, NoModel("None."))):
        with patch("games.pages.cases.render", side_effect=error):
            await tour.visit(str(status), "/", status=status)
    await tour.page.goto(tour.site.url + CASE)
    await tour.page.context.clear_cookies()
    await tour.press("Open the case")
    await tour.inspect("stale form", "main .machine")


async def interrogation(tour):
    page = tour.page
    await tour.visit("case", CASE)
    await tour.press("Open the case")
    await tour.inspect("case file", "#file[open]")
    await tour.press("To the questioning")
    await ask(tour)
    await tour.inspect("room", ".speech:not(.streaming) >> nth=1")
    await tour.press("Dictate")
    await tour.inspect("microphone", ".dictation .button")
    await page.locator(".room-bar [data-opens-verdict]").click()
    await tour.inspect("verdict", "#verdict[open]")
    await shut_off(page)
    await tour.inspect("reveal", "#replay-link")
    game = await newest_game()
    await tour.visit("my games", "/games/")
    await tour.visit("your data", "/your-data/")
    await tour.visit("report a game", f"/report/game/{game.pk}/")

    await tour.become_a_newcomer()
    await tour.visit("replay", f"/replay/{game.share_token}/")
    await tour.page.locator("[name=guess]").first.click()
    await tour.inspect("replay, guessed", ".stamp")
    await tour.visit("report a case", "/report/case/moon-flag-it/")
    await tour.visit("report a replay", f"/report/replay/{game.share_token}/")
    await tour.page.get_by_role("radio").first.check()
    await tour.press("Send the report")
    await tour.inspect("report sent", "main .lead")
    with patch("moderation.reviews.may_show", return_value=False):
        await tour.visit("taken down", f"/replay/{game.share_token}/", status=404)


async def daily_and_ladder(tour):
    await tour.visit("daily", "/daily/", ".daily-folder")
    await tour.press("Play today’s case")
    await play_to_the_reveal(tour, "daily")
    game = await newest_game()
    await tour.press("Another like this")
    await play_to_the_reveal(tour, "ladder")
    await tour.visit("ladder", "/ladder/", ".rungs")
    with patch.object(days, "now", return_value=days.now() + days.DAY):
        await tour.visit("archive", "/daily/archive/", ".history h2")
        await tour.page.locator(".history .button").click()
        await tour.inspect("a past day", ".slip")
    await tour.become_a_newcomer()
    await tour.visit("today's replay", f"/replay/{game.share_token}/")


async def play_to_the_reveal(tour, name):
    await tour.press("To the questioning")
    await ask(tour)
    await tour.page.locator(".speech:not(.streaming)").nth(1).wait_for()
    await tour.page.locator(".room-bar [data-opens-verdict]").click()
    await shut_off(tour.page)
    await tour.inspect(f"{name}, reveal", "#what-follows")


async def notices(tour):
    await tour.page.goto(tour.site.url + CASE)
    await tour.press("Open the case")
    await tour.press("To the questioning")
    await in_database(tour.set_caps)(daily_tokens=1, visitor_tokens=1)
    await ask(tour)
    await tour.inspect("capped room", "#connection:not(:empty)")
    await in_database(tour.set_caps)(paused=True)
    await tour.visit("paused home", "/", "#service-notice")
    await tour.press("Start an interrogation")
    await tour.inspect("refused start", ".notice.error")


async def narrator(tour):
    tour.provider.script("Splendid! Who is there?", DRAFT)
    await tour.visit("narrator's door", "/narrator/")
    await tour.press("Invent a case")
    await tour.inspect("narrator's themes", "#themes .chip:enabled")
    await tour.page.locator("#themes .chip").first.click()
    await tour.inspect("narrator", ".reply:not(.streaming)")
    await tour.press("Write the case")
    await tour.inspect("a case written", ".manuscript")


async def word_wolf(tour):
    page = tour.page
    await sit_down(tour, "word_wolf", "players=3&wolves=1&rounds=1&games=2")
    await tour.inspect("word_wolf, to speak", ".ww-dock textarea")
    for dialog, opener in (("how-to-play", "Rules"), ("leaving", "Leave")):
        await tour.press(opener)
        await tour.inspect(dialog, f"#{dialog}[open]")
        await page.keyboard.press("Escape")
    game = await newest_game()
    await page.locator(".ww-dock textarea").fill("Difficile a dirsi.")
    await tour.press("Say it")
    await tour.control("Pick a player").wait_for()
    await tour.inspect("word_wolf, to vote", ".ww-seat")
    series = await Series.objects.aget()
    await tour.visit("series", f"/series/{series.pk}/")
    with patch("rogue_games.word_wolf.series.pages.WAIT_SECONDS", 600):
        await tour.visit("between games", f"/series/{series.pk}/after/1/")
    await page.goto(tour.site.url + game.get_absolute_url())
    await tour.control("Pick a player").wait_for()
    me = await page.locator("#stage").get_attribute("data-viewer")
    await page.locator(f".ww-seat:not([data-seat={me}])").last.click()
    await tour.inspect("word_wolf, one picked", ".ww-vote .button:enabled")
    await page.locator(".ww-vote .button").click()
    await reveal_and_replay(tour, "word_wolf", ".ww-reveal")


async def castaways(tour):
    page = tour.page
    await sit_down(tour, "castaways", "castaways=5&talks=1&honesty=free")
    await page.locator(ANYONE).first.click()
    await tour.inspect("castaways, to talk", ".cw-dock textarea")
    await page.evaluate("sessionStorage.clear()")
    await page.reload()
    dock, recap = page.locator(".cw-dock:not([inert])"), page.locator(".cw-recap")
    skip = dock.get_by_role("button", name=tour.translated("Go to the vote"))
    confirm, plea = dock.locator(".large"), dock.get_by_label(tour.translated("Your plea"))
    while not await recap.count():
        await skip.or_(confirm).or_(plea).or_(recap).first.wait_for()
        if await skip.count():
            await skip.click()
        elif await plea.count():
            await plea.fill("Ho portato l’acqua.")
            await plea.press("Enter")
        elif await confirm.count():
            await page.locator(ANYONE).first.click()
            await confirm.click()
    await reveal_and_replay(tour, "castaways", ".cw-recap")


async def pass_as_human(tour):
    await sit_down(tour, "pass_as_human", "players=3&rounds=1&pacing=raw")
    await tour.inspect("pass_as_human, to speak", "#stage textarea")
    await tour.press("Pass")
    await tour.inspect("pass_as_human, to vote", ".ph-suspect")
    for card in await tour.page.locator(".ph-suspect").all():
        await card.get_by_role("radio").first.check()
        await card.get_by_label(tour.translated("Why?")).fill("Troppo gentile.")
    await tour.press("Cast your ballot")
    await tour.press("Say nothing")
    await reveal_and_replay(tour, "pass_as_human", ".ph-reveal")


async def free_chat(tour):
    await sit_down(tour, "free_chat", "messages=2")
    await tour.inspect("free_chat, to speak", ".fc-composer textarea")
    await tour.press("Say nothing")
    await reveal_and_replay(tour, "free_chat", ".fc-summary")


async def lobby_and_watching(tour):
    await tour.page.goto(f"{tour.site.url}/play/pass_as_human/")
    await tour.press("Invite friends")
    await tour.inspect("lobby, as its host", "#headcount:not(:empty)")
    path = tour.page.url.removeprefix(tour.site.url)
    await tour.become_a_newcomer()
    await tour.visit("lobby, as a guest", path, "#headcount:not(:empty)")

    tour.provider.script("Buonasera.", Answer("Chi è là?", gate=(gate := Gate())))
    await tour.page.goto(f"{tour.site.url}/play/free_chat/?chosen=1&messages=2")
    await tour.press("Watch models play")
    await tour.inspect("spectator", ".fc-line")
    await in_database(store_games)("word_wolf", 2, public=True)
    await tour.visit("watch", "/watch/")
    gate.release()


async def findings(tour):
    def freeze():
        study = study_of('name = "s"\ngame = "pass_as_human"\ngames = 3\nprimary = "called_ai"')
        enrol(study, store_games("pass_as_human", 3))
        content = frozen_content(study)
        return Finding.objects.create(
            study=study, game="pass_as_human", title="Ladder", content=content
        )

    finding = await in_database(freeze)()
    await tour.visit("findings of a game", "/findings/pass_as_human/")
    await tour.visit("a finding", f"/findings/{finding.pk}/")


async def study(tour):
    people = {"introduction": "Five minutes.", "debrief": "We count.", "completion_code": "C0DE42"}
    file = plan(games=1, people=people, game="interrogation", settings={})
    link = (await in_database(control.start)(file, control.Venue.SITE)).entry_url()
    await tour.visit("study's entry", f"{link}?PROLIFIC_PID=5f3a9c")
    await tour.page.locator("[value=agreed]").click()
    await tour.press("To the questioning")
    await ask(tour)
    await tour.page.locator(".speech:not(.streaming)").nth(1).wait_for()
    await tour.page.locator(".room-bar [data-opens-verdict]").click()
    await shut_off(tour.page)
    await tour.page.locator("main a[href$='/study/']").first.click()
    await tour.inspect("debrief", ".completion-code")
    await tour.become_a_newcomer()
    await tour.visit("return code", f"{link}?PROLIFIC_PID=5f3a9c")
    await tour.page.goto(f"{tour.site.url}{link}?PROLIFIC_PID=77aa01")
    await tour.inspect("full study", ".lead[role=status]")
    asked = [{"name": "a", "text": "Sure?", "scale": [1, 7], "ends": ["No", "Yes"]}]
    asked += [{"name": "b", "text": "Tea?", "options": ["Yes", "No"]}, {"name": "c", "text": "So?"}]
    people |= {"at_a_table": 2, "before": [each | {"optional": True} for each in asked]}
    shared = await in_database(control.start)(plan(name="two", people=people), control.Venue.SITE)
    await tour.page.goto(f"{tour.site.url}{shared.entry_url()}")
    await tour.page.locator("[value=agreed]").click()
    await tour.inspect("questionnaire", ".questionnaire")
    await tour.page.locator(".questionnaire .primary").click()
    await tour.inspect("waiting room", ".waiting-room")


async def booth(tour):
    page = tour.page
    await in_database(played.store)(3, person=True, rule=False)
    await tour.visit("projector", "/booth/score/", ".lane")
    await tour.visit("withdrawing by code", "/booth/withdraw/")
    await tour.visit("pairing", "/booth/pair/")
    kiosk = await Kiosk.objects.acreate(name="Tablet", language=LANGUAGE)
    await page.locator("[name=code]").fill(pairing_code(kiosk))
    await page.keyboard.press("Enter")
    await tour.control("Touch to play").wait_for()
    await tour.inspect("kiosk", "main")
    await tour.press("Touch to play")
    await tour.inspect("kiosk's question", ".consent-card")
    await page.evaluate("localStorage.setItem('stirred', Date.now() - 76_000)")
    await tour.inspect("kiosk's goodbye", "dialog[open]")
    await tour.press("Keep playing")
    await tour.visit("closed on a kiosk", "/admin/", status=403)


async def newest_game():
    return await Session.objects.alatest("created_at")


async def ask(tour):
    await tour.page.locator("#suggestions button").first.click()
    await tour.page.locator("#send").click()


async def shut_off(page):
    await page.locator("#verdict").get_by_role("radio").first.check()
    await page.locator("#pull").click()


async def sit_down(tour, game, options):
    await tour.visit(f"{game}, start", f"/play/{game}/?chosen=1&{options}")
    await tour.press("Play now")


async def reveal_and_replay(tour, game, reveal):
    await tour.inspect(f"{game}, reveal", reveal)
    await tour.press("See everything")
    await tour.page.locator("#count", has_text="/").wait_for()
    await tour.page.locator("#place").press("End")
    await tour.inspect(f"{game}, replay", reveal)


WALKS = [
    empty_pages,
    errors,
    interrogation,
    daily_and_ladder,
    narrator,
    word_wolf,
    castaways,
    pass_as_human,
    free_chat,
    lobby_and_watching,
    findings,
    study,
    booth,
    notices,  # Last, since it leaves the site paused.
]
