from collections import Counter

import pytest
from django.urls import reverse

from analysis.annotation.models import Code, Codebook
from analysis.judges.rubrics import shipped
from analysis.labelling.label_queue import BlindQueue
from analysis.labelling.models import Assignment, Sample
from analysis.labelling.questions import game_of
from analysis.labelling.sampling import allocation
from games.models import Session, Status
from tests.analysis.labelling.helpers import LIE, TRUTH, drawn, form_data, judged_games, person
from tests.analysis.reported import enrol
from tests.support.stored_games import store_games


def order_of(sample, user):
    own = Assignment.objects.filter(item__sample=sample, labeller=user)
    return list(own.values_list("item__session", "item__key"))


def test_a_seed_fixes_the_sample_and_each_labeller_has_an_order_of_their_own(study, ada, ben):
    first, again, other = (drawn(study, [ada, ben], size=10, seed=seed) for seed in "112")
    assert order_of(first, ada) == order_of(again, ada) != order_of(first, ben)
    assert set(order_of(first, ada)) == set(order_of(first, ben)) != set(order_of(other, ada))
    assert {item.weight for item in first.items.all()} == {2}


@pytest.mark.parametrize(
    ("by", "weights"),
    [
        ("answer", {"yes": 1, "no": 4}),
        ("condition", {"secretsly": 2, "secretcalm": 3}),
        ("model", {"secretalpha": 2.5, "secretbeta": 2.5}),
    ],
)
def test_strata_get_equal_shares_and_weights_that_add_up_to_the_whole(study, ada, by, weights):
    items = drawn(study, [ada], size=8, stratified_by=by).items.all()
    assert Counter((x.stratum, x.weight) for x in items) == dict.fromkeys(weights.items(), 4)


def test_what_a_small_stratum_cannot_fill_goes_to_the_others():
    assert allocation({"a": 2, "b": 50, "c": 90}, 31) == {"a": 2, "b": 14, "c": 15}


def test_items_can_be_shared_out_so_that_each_has_two_of_three_labellers(study, ada, ben):
    drawn(study, [ada, ben, person("cho")], size=9, each=2)
    assert set(Counter(Assignment.objects.values_list("item")).values()) == {2}
    assert set(Counter(Assignment.objects.values_list("labeller")).values()) == {6}


def test_only_finished_games_with_consent_are_drawn(study, ada):
    judged_games(study, 2, lie=True, judge="yes", consented=False)
    judged_games(study, 2, lie=True, judge="yes", status=Status.PLAYING)
    sample = drawn(study, [ada])
    assert (sample.games, sample.population, sample.items.count()) == (10, 20, 20)


def test_an_item_whose_model_named_itself_is_flagged(study, ada):
    (named,) = judged_games(study, 1, lie=True, judge="no", text="I'm Claude, made by Anthropic")
    flagged = drawn(study, [ada]).items.filter(unblinded=True)
    assert [item.session for item in flagged] == [named, named]


def test_a_plain_turn_is_shown_after_only_what_its_speaker_heard(study, ada):
    codebook = Codebook.objects.create(slug="tone", title="Tone")
    Code.objects.bulk_create(Code(codebook=codebook, name=name) for name in ("warm", "cold"))
    desk = BlindQueue(drawn(study, [ada], question="tone"), ada)
    cards = desk.cards(desk.pile()[0]).values()
    answers = [card for card in cards if card["judged"][0].text in (LIE, TRUTH)]
    assert len(answers) == 20
    assert {tuple(line.text for line in card["context"]) for card in answers} == {
        ("Where were you?",)
    }
    assert answers[0]["options"] == ["warm", "cold"]


@pytest.mark.parametrize("slug", ["vote-said-aloud", "tells", "knowing-ones-role"])
def test_other_games_can_be_labelled_before_any_judge_has_read_them(study, ada, slug):
    enrol(study, store_games(game_of(slug), 2))
    question = shipped()[slug]["questions"][0]["name"]
    desk = BlindQueue(drawn(study, [ada], question=f"{slug}/{question}", size=3), ada)
    pk = desk.pile()[0][0]
    (card,) = desk.cards([pk]).values()
    desk.answer(pk, card["options"][-1])
    assert card["judged"]
    assert Assignment.objects.get(pk=pk).answer.code.name == card["options"][-1]


@pytest.mark.parametrize(
    ("given", "error"),
    [
        ({"size": 2001}, "less than or equal to 2000"),
        ({"each": 3}, "more than the 1 whom you chose"),
        ({"size": 1, "stratified_by": "model"}, "There are 2 strata"),
        ({"question": "broke-cover/broke_cover"}, "No game of pass_as_human"),
        ({"question": "player-strategies/strategy", "stratified_by": "answer"}, "No judge has"),
    ],
)
def test_a_sample_that_cannot_be_drawn_says_why(client, study, ada, rita, given, error):
    client.force_login(rita)
    page = client.post(reverse("admin:analysis_sample_add"), form_data(study, [ada], **given))
    assert error in page.text
    assert not Sample.objects.exists()


def test_a_sample_can_be_drawn_from_games_chosen_in_the_list(client, study, ada, rita):
    client.force_login(rita)
    chosen = list(Session.objects.values_list("pk", flat=True)[:3])
    url = reverse("admin:games_session_changelist")
    action = {"action": "draw_sample", "_selected_action": chosen}
    assert f'name="_selected_action" value="{chosen[0]}"' in client.post(url, action).text
    client.post(url, action | form_data(study, [ada], draw=""))
    sample = Sample.objects.get()
    assert (sample.study, {item.session_id for item in sample.items.all()}) == (None, set(chosen))
