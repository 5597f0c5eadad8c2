import re
from fnmatch import fnmatch
from uuid import uuid4

import pytest
from django.apps import apps
from django.contrib.auth.models import Group
from django.urls import get_resolver, reverse

from analysis.groups import LABELLER, PERMISSIONS, RESEARCHER
from analysis.playtests.models import Playtest, PlaytestGame
from games.models import Session, Verdict
from narrator.models import Design
from scenarios.curators import ensure_curator_group
from scenarios.models import Scenario
from tests.analysis.reported import TWO_CONDITIONS, enrol, in_series, interrogations, study_of
from tests.analysis.workbench.reading import RUNNING, call_for, chat, judged, listed, page_of, staff
from tests.support.stored_games import model_named

PLAIN = 'name = "plain"\ngame = "interrogation"\ngames = 1'
ANY_STAFF = ["index", "login", "logout", "password_change*", "jsi18n", "search", "view_on_site"]
READING_CASES = [
    "app_list",
    "studio-preview",
    "studio-players-page",
    "studio-playtest-progress",
    "studio-playtest-game",
    "scenarios_scenario_export",
]
LABELLING = ["analysis_assignment_changelist", "labelling-desk", "admin/label/*"]
# By the names of the routes. Anything else under /admin/ must be refused, so a new page is too.
OPEN_TO = {
    None: ANY_STAFF,
    LABELLER: [*ANY_STAFF, *LABELLING],
    "Moderator": [
        *ANY_STAFF,
        "moderation_term_*",
        "moderation_review_[ch]*",
        "moderation_policy_[ch]*",
    ],
    "Curator": [*ANY_STAFF, "app_list", "scenarios_*", "studio-*", "analysis_playtest_[ch]*"],
    RESEARCHER: [
        *ANY_STAFF,
        *READING_CASES,
        *LABELLING,
        *("games_session_next", "games_session_previous", "study-*", "annotation-*"),
        "games_session_branches",
        *("labelling-*", "admin/adjudicate/*", "analysis_sample_[!d]*", "analysis_enrolment_[ch]*"),
        *("analysis_codebook_*", "analysis_study_[!d]*", "analysis_finding_[!d]*"),
        "analysis_rubric_add",
        *(
            f"{model}_{page}"
            for page in ("changelist", "change", "history")
            for model in (
                *("games_session", "games_series", "providers_modelcall", "narrator_design"),
                *("analysis_rubric", "analysis_label", "analysis_reason", "analysis_playtest"),
                *("analysis_annotation", "scenarios_scenario", "participants_consentform"),
            )
        ),
    ],
}


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, route)
        # Django's own unnamed routes only redirect to named ones.
        elif route.startswith("admin/") and (pattern.name or not re.search("path:|P<url>", route)):
            yield pattern.name or route, route


@pytest.fixture
def addresses(lamp):
    """Every admin route, pointing at a row that exists wherever there is one."""
    ensure_curator_group()
    game = with_all_that_tells_of_it(chat("Hello.", game="pass_as_human"))
    study = study_of(TWO_CONDITIONS.format(name="one"))
    playtest = Playtest.objects.create(
        version=lamp.publish(), model=model_named("alpha"), length=1, settings={"budget": 1}
    )
    PlaytestGame.objects.create(playtest=playtest, number=1, session=chat(**RUNNING))
    rows = {"cases": lamp, "playtests": playtest, "games": game, "session": game}
    values = {"name": study.name, "number": 1, "form": "toml", "measure": "detection", "at": "0"}

    def row_for(route):
        app, model = [*route.split("/"), ""][1:3]
        if model in rows:
            return rows[model].pk
        if "<uuid:" in route:
            return uuid4()
        found = [m for m in apps.get_models() if m._meta.label_lower == f"{app}.{model}"]
        if not found:
            return 1
        return (found[0].objects.first() or found[0]()).pk or 1

    def address(route):
        route = re.sub(r"\^\(\?P<app_label>.*", "scenarios/", route)
        return "/" + re.sub(
            r"<(?:\w+:)?(\w+)>", lambda part: str(values.get(part[1]) or row_for(route)), route
        )

    return {name: address(route) for name, route in routes(get_resolver().url_patterns)}


def with_all_that_tells_of_it(game):
    call_for(game.ledger_key)
    call_for(f"judge:{game.pk}")
    judged(game, "honesty-split", {"answer": "denies"})
    Verdict.objects.create(session=game, seat="A", accused="A", reason="Too quick.")
    Design.objects.create(session=game)
    in_series([game])
    return game


def is_refused(name, response):
    if name == "app_list":
        return response.status_code == 404
    # Django looks for the row first, and goes home if this user has no such row.
    if name.endswith("_history") and response.status_code == 302:
        return response.url == reverse("admin:index")
    return response.status_code in (403, 405)


@pytest.mark.parametrize("group", OPEN_TO)
def test_a_group_is_refused_every_admin_page_but_its_own(addresses, group):
    client, wrong = staff(group), {}
    client.raise_request_exception = False
    allowed = {name for name in addresses if any(fnmatch(name, each) for each in OPEN_TO[group])}

    for name, address in addresses.items():
        if name in allowed:
            if (status := client.get(address).status_code) == 403:
                wrong[name] = status
        else:
            # The list of a table with one row leads straight to that row.
            follow = name.endswith("_changelist")
            answers = [ask(address, follow=follow) for ask in (client.get, client.post)]
            if not all(is_refused(name, answer) for answer in answers):
                wrong[name] = [answer.status_code for answer in answers]

    assert wrong == {}
    assert len(addresses) > 100


@pytest.mark.parametrize("group", PERMISSIONS)
def test_a_group_holds_exactly_the_permissions_named_for_it(db, group):
    held = Group.objects.get(name=group).permissions
    named = {(app, name) for app, names in PERMISSIONS[group].items() for name in names}
    assert set(held.values_list("content_type__app_label", "codename")) == named


def test_the_lists_actions_need_their_own_permissions(researcher):
    def actions(client):
        form = client.get(reverse("admin:games_session_changelist")).context["action_form"]
        return {name for name, _title in form.fields["action"].choices} if form else set()

    guarded = {"export_games", "draw_sample"}
    assert guarded <= actions(researcher)
    assert not guarded & actions(staff(also=["view_session"]))


def test_a_researcher_reads_a_case_but_cannot_save_it(researcher, lamp):
    page = reverse("admin:scenarios_scenario_change", args=[lamp.pk])
    assert (researcher.get(page).status_code, researcher.post(page).status_code) == (200, 403)


LISTS = {
    "games_session": 1,
    "games_series": 1,
    "providers_modelcall": 2,
    "analysis_label": 1,
    "analysis_reason": 1,
    "narrator_design": 1,
}


def counts(client):
    return {name: len(listed(client, reverse(f"admin:{name}_changelist"))) for name in LISTS}


def test_a_game_played_without_consent_is_nowhere_for_a_researcher(researcher, admin_client):
    game = with_all_that_tells_of_it(chat("Hello.", game="pass_as_human"))
    assert counts(researcher) == LISTS

    game.consented = False
    game.save()

    assert counts(researcher) == dict.fromkeys(LISTS, 0)
    assert listed(researcher, q="hello") == []
    assert researcher.get(page_of(game)).status_code == 404
    assert counts(admin_client) == LISTS


def test_a_case_made_without_consent_is_for_curators_and_not_researchers(researcher, curator, lamp):
    Scenario.objects.filter(pk=lamp.pk).update(maker="someone", listed=False)
    talk = Design.objects.create(session=chat(game="narrator"), scenario=lamp).session
    pages = [
        reverse("admin:scenarios_scenario_change", args=[lamp.pk]),
        reverse("admin:scenarios_scenario_history", args=[lamp.pk]),
        reverse("admin:scenarios_scenario_export", args=[lamp.pk, "toml"]),
        reverse("studio-preview", args=[lamp.pk]),
    ]

    def opened(client):
        shelf = listed(client, reverse("admin:scenarios_scenario_changelist"), shelf="players")
        return [lamp in shelf, *(client.get(page).status_code == 200 for page in pages)]

    assert all(opened(researcher))
    talk.consented = False
    talk.save()
    assert not any(opened(researcher))
    # A curator may read it, to moderate it, but may take no copy away.
    assert opened(curator) == [True, True, True, False, True]


def test_a_report_does_not_tell_which_turns_of_a_running_game_are_a_models(researcher):
    study = study_of(PLAIN)
    (game,) = enrol(study, interrogations(1, 1, models=["alpha"]))
    page = reverse("study-turns", args=[study.name, "fallbacks"])

    def told():
        text = researcher.get(page).text
        return ["alpha" in text, "#turn-" in text]

    assert all(told())
    Session.objects.filter(pk=game.pk).update(**RUNNING, ended_at=None)
    assert not any(told())


def test_a_researcher_sees_no_call_of_a_running_game_nor_of_no_game(researcher, admin_client):
    game = chat(**RUNNING)
    Design.objects.create(session=game)
    calls = [call_for(owner) for owner in (game.ledger_key, "doctor", "session:1")]
    pages = [reverse("admin:providers_modelcall_change", args=[call.pk]) for call in calls]

    assert counts(researcher) == dict.fromkeys(LISTS, 0) | {"games_session": 1}
    assert [researcher.get(page).status_code for page in pages] == [302] * 3
    assert [admin_client.get(page).status_code for page in pages] == [200] * 3
