"""Several people at one table: the waiting room, leaving, and the questionnaires."""

import csv
import io
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from analysis.reports.report import build
from analysis.studies import control
from analysis.studies.dealing import lay_out
from analysis.studies.design import Place
from analysis.studies.errors import CannotRun
from analysis.studies.forecast import Forecast
from analysis.studies.models import Enrolment, Study
from analysis.studies.people import room
from analysis.studies.people.methods_text import people_paragraph
from analysis.studies.people.models import QuestionnaireAnswer
from analysis.studies.people.plan import People
from games import record
from games.models import Seat, Session
from games.rules.refusal import Refusal
from games.viewing import picture
from participants import erasing, retention
from tests.analysis.exchange.stocked import rogue, rows
from tests.analysis.studies.helpers import add_models, plan
from tests.analysis.studies.test_people import GAMES, PEOPLE, come, ending, link, play_out
from tests.participants.people import Person, game_at, tables_holding

PROLIFIC = "https://app.prolific.com/submissions/complete?cc="
QUESTIONS = {
    "before": [
        {"name": "age", "text": "Your age?", "scale": [18, 99]},
        {"name": "word", "text": "Type the <b>third</b> word.", "expect": "Zebra"},
    ],
    "after": [{"name": "fun", "text": "Was it fun?", "options": ["Yes", "No"]}],
}

pytestmark = pytest.mark.usefixtures("content", "provider")


def table_plan(at_a_table, people=(), **changes):
    fields = {"game": "pass_as_human", "settings": {"players": 4, "rounds": 1}}
    return plan(people=PEOPLE | {"at_a_table": at_a_table} | dict(people), **fields | changes)


def opened(at_a_table, people=(), **changes):
    return control.start(table_plan(at_a_table, people, **changes), control.Venue.SITE)


class Guest(Person):
    def __init__(self, study, name):
        super().__init__()
        self.study, self.name, self.link = study, name, link(study, name)
        self.welcome = come(study, name, self)

    @property
    def row(self):
        return Enrolment.objects.get(participant=self.name)

    def page(self):
        return self.get(self.link, follow=True).text

    def report(self, page="one", **more):
        address = reverse("study-presence", args=[self.study.entry_token])
        return self.post(address, {"page": page, **more})

    def fill_in(self, stage, **answers):
        posted = {f"q-{name}": answer for name, answer in answers.items()}
        return self.post(self.link, {"stage": stage, **posted}, follow=True).text

    def fall_silent(self, **how_long):
        theirs = Enrolment.objects.filter(participant=self.name)
        theirs.update(seen_at=F("seen_at") - timedelta(**how_long))


@pytest.fixture(autouse=True)
def _nobody_is_slow(monkeypatch):
    """These browsers report in only when they are told to."""
    monkeypatch.setattr(room, "PRESENCE", timedelta(minutes=2))


def standings():
    return {each.participant: each.standing for each in Enrolment.objects.all()}


def test_each_number_of_people_is_drawn_equally_often_in_an_order_that_the_seed_gives():
    people = People(debrief="x", at_a_table=[1, 2, 3])
    first, other = ([people.drawn(seed, game, False) for game in range(30)] for seed in (1, 2))
    assert Counter(first) == Counter(other) == {1: 10, 2: 10, 3: 10}
    assert first != other and first[:15] != first[15:]


@pytest.mark.parametrize(("name", "most"), [("castaways", 5), ("word_wolf", 4), ("free_chat", 2)])
def test_people_take_any_number_of_a_games_seats_and_models_the_rest(name, most):
    design, _ = control.examine(table_plan([1, most], game=name, settings=GAMES[name]))
    tables = [lay_out(design, Place("baseline", game, 1, False)) for game in range(2)]
    assert {len(table.people) for table in tables} == {1, most}
    for table in tables:
        assert sorted([*table.people, *table.models]) == sorted(table.game.seats())
        assert table.session.timed


def test_a_table_of_one_waits_as_long_as_any_and_the_room_shows_nothing_of_who_is_in_it():
    seed = next(n for n in range(9) if People(debrief="x", at_a_table=[1, 3]).drawn(n, 0, 0) == 1)
    study = opened([1, 3], seed=seed)
    ada = Guest(study, "ada")

    def seen():
        page = re.sub(r'value="\w{64}"|data-seconds="\d+"', "", ada.page())
        return page, ada.report().json().keys()

    alone = seen()
    Guest(study, "bo")
    assert seen() == alone and "Your table is being laid" in alone[0]
    assert not study.games.exists()
    Guest(study, "cy")
    assert Counter(standings().values()) == {"playing": 1, "waiting": 2}


def test_those_who_have_closed_the_tab_fallen_silent_or_withdrawn_are_not_seated():
    study = opened(2, games=3)
    (closed := Guest(study, "closed")).report(leaving=1)
    closed.report()  # It was still on its way.
    Guest(study, "silent").fall_silent(minutes=3)
    Guest(study, "withdrew").post("/your-data/withdraw/")
    here = Guest(study, "here")
    assert here.report().json()["seconds_left"] > 0 and not study.games.exists()

    assert closed.report(page="two").json() == {"seconds_left": None}

    game = game_at(here.get(here.link))
    assert {each.participant for each in game.enrolments.all()} == {"closed", "here"}
    assert game.consented


def test_a_crowd_that_reports_in_all_at_once_is_seated_once_each(transactional_db):
    study = opened([1, 2, 3], games=3)

    def at_once(do, items):
        def alone(item):
            try:
                return do(item)
            finally:
                connection.close()

        with ThreadPoolExecutor(8) as crowd:
            return list(crowd.map(alone, items))

    guests = []
    for name in "abcdefgh":
        guests.append(guest := Guest(study, name))
        guest.report(leaving=1)
    assert "is taken" in Guest(study, "late").welcome.text
    for _ in range(2):
        at_once(lambda visitor: room.report_in(study.pk, visitor), [g.visitor for g in guests] * 2)

    seated = Seat.objects.exclude(visitor="").values_list("visitor", "session")
    assert sorted(seated) == sorted(
        study.enrolments.exclude(session=None).values_list("visitor", "session")
    )
    assert sorted(Counter(game for _, game in seated).values()) == [1, 2, 3]
    assert Counter(standings().values()) == {"playing": 6, "left_over": 2}
    assert Study.objects.get().left_over == 2


@pytest.mark.parametrize(("minutes", "standing"), [(18, "waiting"), (20, "dropped_out")])
def test_each_question_before_the_game_adds_to_the_time_allowed(minutes, standing):
    study = opened(3, QUESTIONS)
    Guest(study, "slow").fall_silent(minutes=minutes)
    room.let_the_absent_go(study)
    assert Enrolment.objects.get().standing == standing


def test_one_who_waits_in_vain_is_paid_and_one_who_went_away_is_not(admin_client):
    people = {"wait_minutes": 3, "left_over_code": "W41TED", "return_url": f"{PROLIFIC}C0DE42"}
    study = opened(3, people)
    stayed, went = Guest(study, "stayed"), Guest(study, "went")
    went.report(leaving=1)
    went.fall_silent(minutes=14)
    assert went.report(page="two").json()["seconds_left"] == 180
    went.fall_silent(minutes=16)
    room.let_the_absent_go(study)

    stayed.fall_silent(seconds=100)
    assert 0 < stayed.report().json()["seconds_left"] <= 80
    stayed.fall_silent(seconds=100)
    assert stayed.report().json()["seconds_left"] is None

    page = stayed.page()
    assert f'"{PROLIFIC}W41TED"' in page and "We varied" in page and "C0DE42" not in page
    assert "away for too long" in went.page() and "W41TED" not in went.page()
    form = {"action": "download", "select_across": 1, "index": 0, "_selected_action": went.row.pk}
    file = admin_client.post(reverse("admin:analysis_enrolment_changelist"), form).content
    listed = list(csv.reader(io.StringIO(file.decode("utf-8-sig"))))
    assert [(row[0], row[2], row[3]) for row in listed[1:]] == [
        ("stayed", "Left over", "W41TED"),
        ("went", "Dropped out", ""),
    ]
    methods = people_paragraph(Study.objects.get())
    assert "no table, for 1 person" in methods and "1 person consented and went away" in methods
    Enrolment.objects.update(created_at=timezone.now() - timedelta(days=36_500))
    retention.enforce()
    assert not Enrolment.objects.exists()


def test_the_others_play_on_unaware_and_one_who_left_cannot_come_back():
    add_models("alpha")
    study = opened(2, models="alpha")
    stays, leaves = Guest(study, "stays"), Guest(study, "leaves")
    game = stays.row.session
    kept, left = (game.seats.get(visitor=each.visitor) for each in (stays, leaves))

    def seen():
        now = picture(game.pk, kept.name)
        return now.frames, now.state | {"requests": len(now.state["requests"])}

    before = seen()
    leaves.post(ending(game))

    assert seen() == before
    assert game.seats.get(pk=left.pk).model.name == "alpha"
    Seat.objects.filter(pk=left.pk).update(missed_in_a_row=2)
    with pytest.raises(Refusal):
        record.act(left, {"kind": "silence"}, "late")
    assert game.seats.get(pk=left.pk).model
    play_out(game)
    assert "C0DE42" in stays.page() and "C0DE42" not in leaves.page()
    assert standings() == {"stays": "finished", "leaves": "dropped_out"}


def test_one_who_dropped_out_cannot_tell_whether_anyone_else_was_at_the_table():
    def told(guest):
        game = guest.row.session
        now = picture(game.pk, game.seats.get(visitor=guest.visitor).name)
        assert guest.get(game.get_absolute_url()).url == ending(game)
        assert str(game.pk) not in guest.get(reverse("my-games")).text
        (own,) = guest.get("/your-data/download/").json()["games"]
        return now.frames, now.state, own["status"], own["ended_at"], own["turns"]

    study = opened([1, 2])
    guests = [Guest(study, name) for name in "abcd"]
    tables = sorted(study.sessions(), key=lambda game: game.enrolments.count())
    leavers = [next(each for each in guests if each.row.session == game) for game in tables]
    for guest, game in zip(leavers, tables, strict=True):
        guest.post(ending(game))

    assert [Session.objects.get(pk=game.pk).status for game in tables] == ["abandoned", "playing"]
    at_first = told(leavers[1])
    assert told(leavers[0])[:-1] == at_first[:-1]
    play_out(tables[1])
    assert told(leavers[1]) == at_first


def test_the_answers_of_those_who_got_no_table_are_exported_unless_they_withdrew(tmp_path):
    pilot = control.start(table_plan(2, QUESTIONS, games=4), control.Venue.SITE, pilot=1)
    (early := Guest(pilot, "in-the-pilot")).fill_in("before", age=77, word="zebra")
    early.report(leaving=1)
    early.fall_silent(minutes=16)
    room.let_the_absent_go(pilot)
    study = opened(2, QUESTIONS, games=4)
    for age, name in enumerate(("a", "b", "went", "withdrew", "waits"), 20):
        (guest := Guest(study, name)).fill_in("before", age=age, word="zebra")
        if name == "b":
            play_out(guest.row.session)
        elif name in ("went", "withdrew"):
            guest.report(leaving=1)
            guest.fall_silent(minutes=16)
        if name == "withdrew":
            guest.post("/your-data/withdraw/")
    room.let_the_absent_go(study)

    rogue("export", tmp_path)

    found = rows(tmp_path, "unseated_answers")
    assert [(row["study"], row["standing"], row["answer"]) for row in found] == [
        (study.name, "dropped_out", answer) for answer in ("22", "zebra")
    ]
    assert Enrolment.objects.get(participant="went").visitor not in str(found)


def test_the_admin_amends_a_plan_without_losing_its_room_or_questions(admin_client):
    study = opened([1, 2], QUESTIONS, exclusions={"inattentive": True})
    page = reverse("admin:analysis_study_edit", args=[study.pk])
    shown = admin_client.get(page).context["form"]["plan"].value()

    admin_client.post(page, {"plan": f'title = "New"\n{shown}', "reason": "A title."})

    assert Study.objects.get().plan == study.plan.model_copy(update={"title": "New"})


def test_a_table_that_everyone_leaves_is_dealt_again():
    study = opened(2, games=1)
    first = [Guest(study, name) for name in "ab"]
    lost = first[0].row.session
    for guest in first:
        guest.post(ending(lost))
    Guest(study, "c")
    refill = Guest(study, "d").row.session
    assert refill != lost and refill.seed == lost.seed
    assert Counter(standings().values()) == {"dropped_out": 2, "playing": 2}


def test_one_persons_deletion_takes_the_game_and_its_answers_but_not_the_others_pay():
    study = opened(2, QUESTIONS)
    stays, erases = Guest(study, "stays"), Guest(study, "zqxjv-erases")
    for guest in (stays, erases):
        guest.fill_in("before", age=30, word="zqxjv")
    game = stays.row.session

    erases.delete_data()
    play_out(game)
    erasing.finish_erasures()

    assert not Session.objects.exists() and not tables_holding("zqxjv")
    assert "C0DE42" in stays.get(ending(game)).text
    assert standings() == {"stays": "finished"}
    stays.delete_data()
    assert not Enrolment.objects.exists()


def test_a_report_counts_each_person_and_its_methods_describe_the_room():
    study = opened([2, 3])
    for name in "abcdef":
        Guest(study, name)
    for game in study.sessions():
        play_out(game)

    report = build(study, "")

    results = {each.measure: each for part in report.parts for each in part.results}
    received = {row.label: row for row in results["p_ai_received"].main.rows}
    assert (received["person"].total, received["person"].clusters) == (5 * 3, 2)
    methods = people_paragraph(study)
    assert "2 or 3 people, a number drawn" in methods and "5 people sat in 2 games" in methods


def test_the_forecast_counts_the_people_and_only_the_models_calls():
    def forecast(at_a_table):
        return Forecast.of(control.examine(table_plan(at_a_table, QUESTIONS, games=4))[0])

    mixed = forecast([1, 3])
    assert mixed.calls * 3 == forecast(1).calls * 2
    lines = " ".join(dict(mixed.rows())["People"])
    assert "1 or 3 in each game, by the entry link: 8 in all" in lines and "up to 2 more" in lines


def test_answers_are_checked_kept_exported_downloaded_and_erased(tmp_path):
    study = opened(1, QUESTIONS, exclusions={"inattentive": True})
    good, bad = Guest(study, "good"), Guest(study, "bad")
    assert "is taken" in Guest(study, "late").welcome.text
    page = good.page()
    assert "&lt;b&gt;third" in page and "zebra" not in page.lower()
    again = good.fill_in("before", age=7, word=" zebra ")
    assert "another look" in again and " zebra " in again and not study.games.exists()

    good.fill_in("before", age=30, word=" zebra ")
    bad.fill_in("before", age=40, word="horse")
    for guest in (good, bad):
        play_out(guest.row.session)
        assert "Was it fun?" in guest.page() and "C0DE42" not in guest.page()
    assert "C0DE42" in good.fill_in("after", fun="Yes")
    good.fill_in("after", fun="No")
    assert "C0DE42" in bad.post(bad.link, {"stage": "after", "skip": ""}, follow=True).text

    assert build(study, "").kept == 1
    assert "1 of those seated failed a check" in people_paragraph(study)
    rogue("export", tmp_path)
    exported = rows(tmp_path, "questionnaire_answers")
    assert {(row["question"], row["answer"], row["passed"]) for row in exported} == {
        *[("age", "30", None), ("word", "zebra", True), ("fun", "Yes", None)],
        *[("age", "40", None), ("word", "horse", False)],
    }
    people = Seat.objects.filter(holder="person").values_list("session", "name")
    assert {(row["session_id"], row["seat"]) for row in exported} == {
        (str(a), b) for a, b in people
    }
    (own,) = bad.get("/your-data/download/").json()["studies"]
    assert [each["answer"] for each in own["answers"]] == ["40", "horse"]
    bad.delete_data()
    assert QuestionnaireAnswer.objects.count() == 3


def test_someone_who_is_waiting_can_change_browser_or_delete_their_answers():
    study = opened(2, QUESTIONS)
    first, second = Guest(study, "ada"), Person()
    page = first.fill_in("before", age=30, word="zqxjv")
    second.post(first.link, {"code": re.search(r'"return-code">([^<]+)', page)[1]})
    come(study, "ada", second)
    assert "Your table is being laid" in second.get(first.link).text
    assert first.report().json() == {"seconds_left": None}
    second.delete_data()
    assert not tables_holding("zqxjv") and not Enrolment.objects.exists()


def test_an_earlier_releases_participants_still_find_their_game():
    guest = Guest(opened(1), "ada")
    Enrolment.objects.update(visitor="")
    import_module("analysis.migrations.0005_waiting_room").name_browsers(apps, None)
    assert game_at(guest.get(guest.link)) == guest.row.session


def asking(**question):
    return {"before": [{"name": "q", "text": "Well?", **question}]}


@pytest.mark.parametrize(
    ("people", "said"),
    [
        ({"at_a_table": [1, 5]}, "people.at_a_table: “baseline” has seats for 4, not 5"),
        ({"at_a_table": 0}, "people.at_a_table"),
        (asking(option=["a", "b"]), "Did you mean “options”?"),
        (asking(debrief="x"), "belongs under [people]"),
        (asking(options=["a", "b"], expect="c"), "not among its options"),
        (asking(scale=[1, 5], expect=6), "from 1 to 5"),
        (asking(scale=[5, 1]), "from low to high"),
        (asking(expect="a", optional=True), "cannot be optional"),
        ({"after": asking()["before"] * 2}, "two questions are named “q”"),
    ],
)
def test_a_faulty_room_or_question_is_refused_with_its_line_and_cause(people, said):
    with pytest.raises(CannotRun, match=r"plan\.toml, line \d+") as refused:
        control.examine(table_plan(2, people))
    assert said in str(refused.value)
