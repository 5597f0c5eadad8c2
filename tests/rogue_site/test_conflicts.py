from concurrent.futures import ThreadPoolExecutor
from html import escape
from threading import Barrier

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, Permission, User
from django.db import connection
from django.test import Client
from django.urls import reverse

from analysis.annotation.models import Codebook
from analysis.findings.corrections import EDITION
from analysis.findings.models import Finding
from analysis.judges.rubrics import rubrics_for
from analysis.studies import control
from booth.models import Kiosk
from moderation.models import Review, Term
from participants.models import ConsentForm
from providers.models import Caps, Endpoint, LanguageModel
from scenarios import saving
from scenarios.case import Fact
from scenarios.models import Character, Persona, Scenario, Strategy, WordPair
from tests.analysis.studies.helpers import plan
from tests.scenarios.cases import JETTY, LIGHTHOUSE, lighthouse, with_jetty
from tests.scenarios.themes import add_theme
from tests.support.forms import OpenForm

CONFLICT = "this was changed after you opened it"
CAPS = "/admin/providers/caps/1/change/"
TEXTS = ("Adaword", "Boword")


def case():
    return saving.save_case(LIGHTHOUSE, slug="lamp")


def endpoint():
    return Endpoint.objects.create(name="near", base_url="http://localhost/v1")


def codebook():
    book = Codebook.objects.create(title="Tactics", slug="tactics")
    book.codes.create(name="alibi", description="Elsewhere.")
    return book


def finding():
    study, content = control.save(plan()), {"edition": EDITION}
    return Finding.objects.create(study=study, game="free_chat", title="So", content=content)


# How to make a row (None if the site has just one), a field, and what two people put in it.
EDITS = {
    "auth.user": (lambda: User.objects.create_user("cy"), "first_name", *TEXTS),
    "auth.group": (lambda: Group.objects.create(name="Guests"), "name", *TEXTS),
    "scenarios.scenario": (case, "situation", *TEXTS),
    "scenarios.wordpair": (lambda: WordPair.objects.create(first="a", second="b"), "first", *TEXTS),
    "scenarios.persona": (
        lambda: Persona.objects.create(
            name="N", city="C", job="J", first_fact="1", second_fact="2"
        ),
        "city",
        *TEXTS,
    ),
    "scenarios.character": (lambda: Character.objects.create(name="N"), "character", *TEXTS),
    "scenarios.strategy": (
        lambda: Strategy.objects.create(name="N", slug="n"),
        "instruction",
        *TEXTS,
    ),
    "scenarios.themerow": (add_theme, "penalty", *TEXTS),
    "providers.endpoint": (endpoint, "name", *TEXTS),
    "providers.languagemodel": (
        lambda: LanguageModel.objects.create(name="m", model_id="m", endpoint=endpoint()),
        "name",
        *TEXTS,
    ),
    "providers.caps": (None, "notice", *TEXTS),
    "participants.consentform": (
        lambda: ConsentForm.objects.create(language="en", title="T", summary="S", text="X"),
        "text",
        *TEXTS,
    ),
    "participants.policy": (None, "contact", "ada@example.org", "bo@example.org"),
    "moderation.review": (
        lambda: Review.objects.create(scenario=case(), standing="reported"),
        "decision",
        "removed",
        "approved",
    ),
    "moderation.term": (lambda: Term.objects.create(text="drat"), "text", *TEXTS),
    "moderation.policy": (None, "model_id", *TEXTS),
    "analysis.codebook": (codebook, "instructions", *TEXTS),
    # Its one field is a switch, so the second person can only leave it as it was.
    "analysis.finding": (finding, "is_public", None, "on"),
    "analysis.rubric": (lambda: rubrics_for("interrogation")[0], "instructions", *TEXTS),
    "analysis.study": (lambda: control.save(plan()), "plan", *(plan(title=t).text for t in TEXTS)),
    "booth.kiosk": (lambda: Kiosk.objects.create(name="Left"), "name", *TEXTS),
    "booth.dictation": (None, "model", *TEXTS),
}
# Its page shows agreement, and has no form.
NEVER_EDITED = {"analysis.sample"}


def colleague(name):
    client = Client()
    client.force_login(User.objects.create_superuser(name))
    return client


@pytest.fixture
def both_open(db, monkeypatch):
    # Or the client would copy the context of each of a page's hundreds of templates.
    monkeypatch.setattr("django.test.client.store_rendered_templates", lambda *args, **kwargs: None)
    clients = colleague("ada"), colleague("bo")
    return lambda address: [OpenForm(client, address) for client in clients]


def page_of(row):
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])


def edit_page(label):
    make = EDITS[label][0]
    view = "edit" if label == "analysis.study" else "change"
    return reverse(f"admin:{label.replace('.', '_')}_{view}", args=[make().pk if make else 1])


def listed(form):
    conflicts = form.response.context_data["conflicts"]
    return {each.label: (each.theirs, each.yours) for each in conflicts}


def stored_case():
    return Scenario.objects.get().as_case()


def test_every_editable_model_is_tried_here_and_no_list_edits_rows(rf, admin_user):
    request = rf.get("/")
    request.user = admin_user
    admins = admin.site._registry.values()
    editable = {one.opts.label_lower for one in admins if one.has_change_permission(request)}
    assert editable == EDITS.keys() | NEVER_EDITED
    assert not [one for one in admins if one.list_editable]


@pytest.mark.parametrize("label", EDITS)
def test_the_second_of_two_saves_is_held_and_shown_both_texts(label, both_open, provider):
    _, field, first, second = EDITS[label]
    ada, bo = both_open(edit_page(label))
    model = next(one for one in admin.site._registry if one._meta.label_lower == label)

    assert ada.save({field: first}).is_saved
    as_ada_left_it = list(model.objects.values())
    held = bo.save({field: second})

    assert CONFLICT in held.text
    assert list(model.objects.values()) == as_ada_left_it
    [(theirs, yours)] = listed(held).values()
    assert theirs.lower() == (first or "off").strip().lower()
    assert yours.lower() == second.strip().lower()
    assert held.save({field: second}).is_saved
    assert list(model.objects.values()) != as_ada_left_it


def test_an_older_caps_form_does_not_lift_the_pause(both_open):
    ada, bo = both_open(CAPS)
    ada.save({"paused": "on"})
    held = bo.save({"daily_dollars": "9"})
    assert list(listed(held).values()) == [("On", "Off")]
    assert held.save().is_saved
    assert Caps.objects.values_list("paused", "daily_dollars").get() == (True, 9)


def test_a_form_that_came_back_with_errors_or_a_conflict_is_still_checked(both_open):
    ada, bo = both_open(CAPS)
    refused = bo.save({"daily_dollars": "-1", "notice": "Mine"})
    assert not refused.is_saved and CONFLICT not in refused.text
    ada.save({"paused": "on"})
    held = refused.save({"daily_dollars": "9"})
    OpenForm(ada.client, CAPS).save({"notice": "<b>Closed</b>"})
    again = held.save()
    assert list(listed(again).values()) == [("<b>Closed</b>", "Mine")]
    assert "<b>" not in again.text and escape("<b>") in again.text
    assert again.save().is_saved
    assert Caps.objects.values_list("paused", "daily_dollars", "notice").get() == (True, 9, "Mine")


def test_the_same_change_twice_is_no_conflict_and_nor_is_one_outside_the_form(both_open):
    scenario = case()
    ada, bo = both_open(page_of(scenario))
    assert ada.save({"teaser": "Dark.", "_publish": ""}).is_saved
    assert bo.save({"teaser": "Dark.", "title": "Bo's"}).is_saved
    assert Scenario.objects.values_list("status", "title").get() == ("published", "Bo's")


def test_choices_and_json_survive_a_conflict(both_open):
    wanted = Permission.objects.get(codename="view_study")
    group = Group.objects.create(name="Guests")
    ada, bo = both_open(page_of(group))
    ada.save({"permissions": [wanted.pk]})
    held = bo.save({"name": "Visitors"})
    assert listed(held) == {"Permissions": (str(wanted), "")}
    held.save()
    assert Group.objects.get(name="Visitors").permissions.get() == wanted

    ada, bo = both_open(edit_page("providers.languagemodel"))
    ada.save({"thinking_on": '{"a": 1}'})
    assert bo.save({"parameters": '{"top_p": 0.5}'}).save().is_saved
    model = LanguageModel.objects.get(name="m")
    assert (model.thinking_on, model.parameters) == ({"a": 1}, {"top_p": 0.5})


def test_changes_to_different_facts_are_all_kept(both_open):
    ada, bo = both_open(page_of(case()))
    added = {"facts-TOTAL_FORMS": 3, "facts-2-truth": "So"}
    ada.save({"facts-0-cover": "In bed", "facts-2-topic": "Ada's"} | added)
    held = bo.save({"facts-0-truth": "Upstairs", "facts-2-topic": "Bo's"} | added)
    assert held.save().is_saved
    jetty, weather, *new = stored_case().facts
    assert (jetty.cover, jetty.truth, weather.truth) == ("In bed", "Upstairs", "Fog")
    assert [fact.topic for fact in new] == ["Ada's", "Bo's"]


@pytest.mark.parametrize("first", [0, 1])
def test_a_fact_that_one_deletes_and_the_other_changes_is_kept(both_open, first):
    edits = [{"facts-1-DELETE": "on"}, {"facts-1-truth": "Hail"}]
    ada, bo = both_open(page_of(case()))
    ada.save(edits.pop(first))
    assert bo.save(edits.pop()).save().is_saved
    assert [fact.truth for fact in stored_case().facts] == [JETTY.truth, "Hail"]


def test_a_fact_that_one_deletes_and_the_other_leaves_stays_deleted(both_open):
    ada, bo = both_open(page_of(case()))
    ada.save({"facts-0-DELETE": "on"})
    assert bo.save({"facts-1-truth": "Hail"}).save().is_saved
    assert stored_case().facts == (Fact(topic="The weather", truth="Hail"),)


@pytest.mark.parametrize("later", [{"cover": "In bed"}, {"topic": "Whereabouts"}])
def test_a_save_after_a_colleagues_restore_says_what_changed_and_can_go_on(both_open, later):
    case().publish()
    scenario = saving.save_case(with_jetty(**later), slug="lamp")
    ada, bo = both_open(page_of(scenario))
    ada.client.post(f"/admin/scenarios/scenario/{scenario.pk}/restore/1/")
    held = bo.save({"teaser": "Bo's"})
    assert CONFLICT in held.text and "correct the error" not in held.text
    assert held.save().is_saved
    assert stored_case() == lighthouse(teaser="Bo's")


def test_a_change_to_a_field_that_has_since_been_fixed_is_shown(both_open):
    ada, bo = both_open(page_of(case()))
    ada.save({"_publish": ""})
    assert listed(bo.save({"slug": "lantern"})) == {"Slug": ("", "lantern")}


def test_an_old_version_can_be_restored_unless_a_newer_one_has_come_meanwhile(both_open):
    old, _ = (
        ConsentForm.objects.create(language="en", title="T", summary="S", text=text)
        for text in ("Old", "New")
    )
    ada, bo = both_open(page_of(old))
    assert ada.save().is_saved
    assert ConsentForm.objects.in_force("en").text == "Old"
    OpenForm(ada.client, ada.address).save({"title": "Ada's"})
    assert bo.save({"summary": "Bo's"}).save().is_saved
    form = ConsentForm.objects.in_force("en")
    assert (form.title, form.summary) == ("Ada's", "Bo's")


def test_what_was_typed_into_a_deleted_row_is_given_back(both_open):
    scenario = case()
    _, bo = both_open(page_of(scenario))
    scenario.delete()
    page = bo.save({"situation": "An hour's <work>."}).text
    assert "was deleted after you opened it" in page and escape("An hour's <work>.") in page


def test_a_conflict_is_shown_only_at_its_own_address_and_to_those_who_may_see_it(both_open):
    ada, bo = both_open(page_of(case()))
    assert ada.client.post(CAPS, ada.fields).status_code == 400
    ada.save({"teaser": "Secret"})
    User.objects.filter(username="bo").update(is_superuser=False)
    assert bo.save().response.status_code == 403


def test_of_two_saves_at_the_same_moment_one_is_held(transactional_db, both_open):
    together = Barrier(2)

    def save(form, text):
        together.wait()
        try:
            return form.save({"notice": text})
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(save, both_open(CAPS), TEXTS))
    assert sorted(CONFLICT in answer.text for answer in answers) == [False, True]
