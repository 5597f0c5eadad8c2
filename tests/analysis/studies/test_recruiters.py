"""What Prolific, Sona and whoever pays the participants need of a study."""

import csv
import io
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from analysis.reports.report import build
from analysis.studies.errors import CannotRun
from analysis.studies.models import Enrolment
from analysis.studies.people import budget
from games import record
from games.models import Turn
from tests.analysis.studies.test_people import come, ending, link, opened, play_out
from tests.participants.people import Person, game_at

PROLIFIC = "https://app.prolific.com/submissions/complete?cc="
SONA = "https://lab.sona-systems.com/webstudy_credit.aspx?credit_token=ab%C3%A9&survey_code="
ADA, BO, CY, DI = (f"5f{number:022x}" for number in range(4))
LISTING = "admin:analysis_enrolment_changelist"

pytestmark = pytest.mark.usefixtures("endpoint")


def recruiting(games=2, **people):
    return opened(people={"debrief": "Thanks.", **people}, games=games)


def last_page(study, participant, end=play_out):
    game = game_at(come(study, participant, person := Person()))
    end(game)
    return person.get(ending(game)).text


def interrupt(game):
    record.abandon(game.pk, budget.INTERRUPTED)


def test_people_from_prolific_share_the_code_that_the_studys_page_shows(admin_client):
    study = recruiting(games=3)
    page = admin_client.get(reverse("admin:analysis_study_change", args=[study.pk])).text
    assert f"<code>{study.prolific_code}</code> finished" in page
    assert f">{study.prolific_code}<" in last_page(study, ADA)
    assert f">{study.prolific_code}<" in last_page(study, BO)
    assert study.prolific_code not in last_page(study, "walk-in")


def test_the_code_is_the_one_in_prolifics_address():
    page = last_page(recruiting(return_url=f"{PROLIFIC}C0DE42"), ADA)
    assert ">C0DE42<" in page and f'"{PROLIFIC}C0DE42"' in page


@pytest.mark.parametrize("placeholder", ["{participant}", "%SURVEY_CODE%"])
def test_the_return_link_carries_the_id_and_gives_credit_to_finishers_alone(placeholder):
    study = recruiting(return_url=SONA + placeholder, declined_code="N0THANKS")
    assert 'credit_token=ab%C3%A9&amp;survey_code=4711"' in last_page(study, "4711")
    assert "credit_token" not in last_page(study, "4712", interrupt)
    assert "credit_token" not in Person().post(link(study, "4713"), {"answer": "declined"}).text
    assert come(study, "").status_code == 400


@pytest.mark.parametrize(
    ("people", "said"),
    [
        *(
            ({"return_url": SONA + each}, f"nothing fills in “{each}”")
            for each in ("XXXX", "${e://Field/id}", "[SONA_ID]", "%USER_ID%")
        ),
        ({"return_url": f"{PROLIFIC}ONE", "completion_code": "OTHER"}, "holds another code"),
    ],
)
def test_a_return_link_that_would_not_work_is_refused(people, said):
    with pytest.raises(CannotRun) as refused:
        recruiting(**people)
    assert said in str(refused.value)


def test_those_who_decline_find_no_place_or_are_interrupted_get_a_code_of_their_own():
    codes = {"declined_code": "N0THANKS", "interrupted_code": "ST0PPED"}
    study = recruiting(games=1, return_url=f"{PROLIFIC}C0DE42", **codes)
    pages = [
        (Person().post(link(study, ADA), {"answer": "declined"}).text, "N0THANKS"),
        (last_page(study, BO, interrupt), "ST0PPED"),
    ]
    last_page(study, CY)
    for page, code in [*pages, (come(study, DI).text, "N0THANKS")]:
        assert f">{code}<" in page and f'"{PROLIFIC}{code}"' in page and "C0DE42" not in page


def test_prolifics_replacement_is_let_in_while_the_person_who_left_still_holds_the_place():
    study = recruiting()
    busy, left = (game_at(come(study, each)) for each in (ADA, BO))
    Turn.objects.filter(session=left).update(created_at=timezone.now() - timedelta(seconds=30))
    assert "is taken" in come(study, "walk-in").text

    replacement = game_at(come(study, CY))

    assert replacement.seed == left.seed != busy.seed
    play_out(busy)
    assert "is taken" in come(study, DI).text
    # Had the guess been wrong, nobody would have lost their game.
    play_out(left)
    play_out(replacement)
    assert build(study, "").kept == 3


def test_participants_can_be_filtered_and_downloaded(admin_client):
    study = recruiting(games=3, completion_code="C0DE42")
    last_page(study, "finisher")
    last_page(study, "unlucky", interrupt)
    come(study, "dawdler")

    def download(query):
        form = {"action": "download", "select_across": 1, "index": 0}
        form["_selected_action"] = Enrolment.objects.first().pk
        file = admin_client.post(reverse(LISTING) + query, form).content.decode("utf-8-sig")
        return [(row[0], row[2], row[3]) for row in csv.reader(io.StringIO(file))][1:]

    assert download("") == [
        ("dawdler", "Playing", ""),
        ("finisher", "Finished", "C0DE42"),
        ("unlucky", "Interrupted", study.interrupted_code),
    ]
    assert download("?standing=Finished") == [("finisher", "Finished", "C0DE42")]
