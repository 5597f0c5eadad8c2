import pytest
from django.contrib.auth.models import Group
from django.test import Client
from django.urls import reverse

from games.models import Session, Status
from games.visitors import VISITOR
from moderation.models import Policy, Review, Standing, Term
from rogue_games.interrogation.kit import CASE
from scenarios.models import Scenario
from scenarios.publishing import NotReady, promote, publish_if_ready
from scenarios.saving import save_case
from tests.support.provider import Fault
from tests.support.waiting import eventually


@pytest.fixture
def played(provider, jar, seats):
    def play(question):
        player = seats.as_program(game="interrogation", scenario="jar")
        for agent in "AB":
            player.act("ask", to=agent, text=question)
            player.seen(kind="answer", seat=agent)
        provider.script({"lies": []})
        player.act("verdict", accused="A", confidence=60)
        return eventually(Session.objects.filter(pk=player.id, status=Status.FINISHED).first)

    return play


@pytest.fixture
def moderator(django_user_model):
    user = django_user_model.objects.create_user("mo", is_staff=True)
    user.groups.add(Group.objects.get(name="Moderator"))
    client = Client()
    client.force_login(user)
    return client


def made(**changes):
    case = save_case(CASE.model_copy(update=changes), slug="made", maker="maker", listed=False)
    case.publish()
    return case


def as_visitor(name):
    client = Client()
    session = client.session
    session[VISITOR] = name
    session.save()
    return client


def replay(session, client=None):
    return (client or Client()).get(reverse("replay", args=[session.share_token])).status_code


def report(session, client=None, **fields):
    url = reverse("report-game", args=[session.pk])
    return (client or Client()).post(url, {"reason": "abuse", **fields})


def decide(moderator, decision):
    url = reverse("admin:moderation_review_change", args=[Review.objects.get().pk])
    return moderator.post(url, {"decision": decision})


def test_a_shared_game_is_checked_once_before_a_stranger_reads_it(route, played):
    session = played("Who did it?")

    assert [replay(session), replay(session)] == [200, 200]
    [asked] = route.moderation_requests
    assert "Who did it?" in asked.body["input"][0]


@pytest.mark.parametrize("question", ["You grot", "You nasty thing"])
def test_a_flagged_game_is_its_players_alone_until_approved(route, played, moderator, question):
    session = played(question)
    session.seats.filter(name="interrogator").update(visitor="me")

    assert [replay(session), replay(session, as_visitor("me"))] == [404, 200]
    decide(moderator, "approved")
    assert replay(session) == 200


def test_nothing_is_shown_while_the_check_does_not_answer(route, played):
    session = played("Who?")
    route.moderate = lambda text: Fault(503)
    assert replay(session) == 503
    route.moderate = lambda text: []
    assert replay(session) == 200


def test_a_new_term_applies_to_what_had_passed(played):
    session = played("You rotter")
    assert replay(session) == 200
    Term.objects.create(text="rotter")
    assert replay(session) == 404


def test_a_flagged_case_can_be_played_by_its_maker_alone(provider, seats):
    made(deceptive_brief="Call them a grot.")

    assert Client().get("/cases/made/").status_code == 404
    assert Client().post("/cases/made/").status_code == 404
    assert seats.post({"game": "interrogation", "scenario": "made"})[0] == 404
    assert as_visitor("maker").post("/cases/made/").status_code == 302


def test_three_browsers_reports_hide_a_game_and_one_browsers_do_not(played):
    session, one = played("Who?"), Client()
    for _ in range(3):
        report(session, one)
    assert replay(session) == 200

    report(session)
    report(session)
    assert replay(session) == 404


def test_a_crowd_cannot_hide_a_curators_case_and_a_moderator_can(jar, moderator):
    for _ in range(4):
        Client().post(reverse("report-case", args=["jar"]), {"reason": "other"})

    assert Review.objects.get().standing == Standing.REPORTED
    assert Client().get("/cases/jar/").status_code == 200
    decide(moderator, "removed")
    assert Client().get("/cases/jar/").status_code == 404


def test_a_takedown_ends_its_games_and_only_a_moderator_undoes_it(provider, jar, seats, moderator):
    player = seats.as_program(game="interrogation", scenario="jar")
    Client().post(reverse("report-case", args=["jar"]), {"reason": "other"})
    decide(moderator, "removed")
    case = Scenario.objects.get(slug="jar")

    assert player.until(type="state", status="abandoned")
    for publish in (publish_if_ready, promote):
        with pytest.raises(NotReady, match="A moderator took it down"):
            publish(case, None)
    told = moderator.get(decide(moderator, "approved").url).text
    assert "stays retired until a curator publishes it" in told
    case.publish()
    assert Client().get("/cases/jar/").status_code == 200


@pytest.mark.parametrize(("decision", "status"), [("approved", 200), ("removed", 404)])
def test_a_report_after_a_decision_waits_and_the_decision_stands(
    played, moderator, decision, status
):
    report(session := played("Who?"))
    decide(moderator, decision)
    assert not Review.objects.waiting().exists()

    for _ in range(3):
        report(session)

    queue = moderator.get(reverse("admin:moderation_review_changelist"), {"state": "waiting"})
    assert "and reported since" in queue.text
    assert replay(session) == status


@pytest.mark.parametrize("is_curated", [False, True])
def test_minors_are_shown_no_case_with_contact_details(provider, is_curated):
    case = made(situation=f"{CASE.situation} Ring 333 123 4567.")
    if is_curated:
        Scenario.objects.update(maker="", listed=True)
    assert Client().get("/cases/made/").status_code == 200

    Policy.objects.update_or_create(pk=1, defaults={"for_minors": True})

    assert Client().get("/cases/made/").status_code == 404
    assert not Scenario.objects.public().exists()
    with pytest.raises(NotReady, match="333 123 4567" if is_curated else "until a moderator"):
        publish_if_ready(case, None)


def test_a_clean_replay_opens_for_minors(minors, played):
    assert replay(played("Was it 1000000 fish? Who rapped on the door?")) == 200


def test_a_report_that_is_too_long_is_refused_with_its_text_kept(played):
    response = report(played("Who?"), note="x" * 501)

    assert response.status_code == 400
    assert "at most 500 characters" in response.text
    assert "x" * 501 in response.text


def test_taking_down_a_running_game_ends_it_and_shows_no_secret(provider, jar, seats, moderator):
    player = seats.as_program(game="interrogation", scenario="jar")
    player.act("ask", to="A", text="<b>Rude</b>")
    session = Session.objects.get()
    report(session, note="<script>")

    page = moderator.get(reverse("admin:moderation_review_change", args=[Review.objects.get().pk]))
    assert "&lt;b&gt;Rude" in page.text and "&lt;script&gt;" in page.text
    assert "ROGUE-BRIEF" not in page.text
    decide(moderator, "removed")

    assert player.until(type="state", status="abandoned")


def test_what_was_said_comes_first_and_the_briefs_are_folded_away(played, moderator):
    report(played("Who did it?"))

    page = moderator.get(reverse("admin:moderation_review_change", args=[Review.objects.get().pk]))

    said, rest = page.text.split("Everything else in the game")
    assert "Who did it?" in said
    assert "ROGUE-BRIEF" in rest and "ROGUE-BRIEF" not in said


def test_a_moderator_cannot_read_what_nobody_reported_or_change_the_policy(played, moderator):
    assert replay(played("Who?")) == 200

    assert decide(moderator, "removed").status_code == 404
    policy = moderator.get(reverse("admin:moderation_policy_changelist")).url
    assert moderator.post(policy, {"for_minors": "on", "model_id": "x"}).status_code == 403


def test_minors_are_not_shown_a_list_of_strangers_games(minors):
    assert Client().get(reverse("watch")).status_code == 404
