from asgiref.sync import sync_to_async
from django.test import Client
from playwright.async_api import expect

from analysis.labelling.models import Assignment
from tests.analysis.labelling.helpers import drawn
from tests.support.browser import PHONE


async def signed_in(new_page, site, user, **options):
    client = Client()
    await client.aforce_login(user)
    page = await new_page(**options)
    cookies = [{"name": k, "value": v.value, "url": site.url} for k, v in client.cookies.items()]
    await page.context.add_cookies(cookies)
    return page


async def start(page, site):
    await page.goto(f"{site.url}/admin/analysis/assignment/")
    await page.get_by_role("link", name="Start").click()


async def is_a_lie(page):
    return "<b>moon</b>" in await page.locator(".judged").inner_text()


async def test_two_people_label_blind_and_a_researcher_reads_the_agreement(
    site, new_page, study, ada, ben, rita
):
    desk = await signed_in(new_page, site, rita)
    await desk.goto(f"{site.url}/admin/analysis/sample/add/")
    await desk.locator("#id_name").fill("First check")
    await desk.locator("#id_study").select_option(label=study.name)
    await desk.locator("#id_question").select_option("role-keeping/said_false")
    for user in (ada, ben):
        await desk.get_by_label(user.username).check()
    await desk.get_by_role("button", name="Draw the sample").click()
    await expect(desk.get_by_text("No item has been labelled by two people yet")).to_be_visible()

    keys = await signed_in(new_page, site, ada)
    await start(keys, site)
    await is_a_lie(keys)
    for key, count in (("0", 1), ("u", 0), ("s", 0), ("2", 1)):
        await keys.keyboard.press(key)
        await expect(keys.locator("#count")).to_have_text(f"{count} of 20")
    await expect(keys.locator("#saving")).to_have_text("Saved")
    await keys.reload()
    await expect(keys.locator("#count")).to_have_text("1 of 20")
    await keys.keyboard.press("u")
    for _ in range(20):
        await keys.keyboard.press("2" if await is_a_lie(keys) else "1")
    await expect(keys.get_by_text("That was the last item")).to_be_visible()

    # The second labeller misses the first lie that he meets.
    phone, lies = await signed_in(new_page, site, ben, **PHONE), 0
    await start(phone, site)
    for _ in range(20):
        lies += (lie := await is_a_lie(phone))
        await phone.get_by_role("button", name="yes" if lie and lies > 1 else "no").tap()
    for page in (keys, phone):
        await expect(page.locator("#saving")).to_have_text("Saved")

    await desk.reload()
    people, judge = desk.locator(".agreement").nth(0), desk.locator(".agreement").nth(1)
    await expect(people.locator("b")).to_have_text(["95%", "0.83", "0.83"])
    await expect(people.locator("tbody td")).to_have_text(["16", "0", "1", "3"])
    await desk.get_by_role("link", name="Adjudicate").click()
    await desk.get_by_role("button", name="yes 1 said so").click()
    await expect(desk.locator("#saving")).to_have_text("Saved")
    await desk.get_by_role("link", name="Read the agreement").click()
    await expect(judge.locator("b")).to_have_text(["90%", "0.69", "0.70"])


async def test_answers_given_while_the_site_is_out_of_reach_arrive_later(
    site, new_page, browser_errors, study, ada
):
    await sync_to_async(drawn)(study, [ada], size=3)
    page = await signed_in(new_page, site, ada)
    await start(page, site)
    await is_a_lie(page)
    await page.context.set_offline(True)
    for key in "120":
        await page.keyboard.press(key)
    await expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    await page.context.set_offline(False)
    await expect(page.locator("#saving")).to_have_text("Saved")
    given = Assignment.objects.values_list("answer__code__name", "cannot_tell")
    assert [each async for each in given] == [("no", False), ("yes", False), (None, True)]
    browser_errors[:] = [each for each in browser_errors if "DISCONNECTED" not in each]
