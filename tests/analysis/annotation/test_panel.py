import pytest
from django.urls import reverse

from analysis.annotation.models import Annotation
from analysis.labelling.models import Assignment, Sample
from games.models import Session
from tests.analysis.annotation.desk import WORDS, researcher

LIST = "/admin/analysis/annotation/"


def url(game):
    return reverse("annotation-panel", args=[game.pk])


def test_an_edit_keeps_the_old_version_and_a_repeated_post_adds_nothing(rita, game, codes):
    for _ in range(2):
        rita.post(url(game), {"position": 0, "code": codes["alibi"].pk, "note": "first"})
    old = Annotation.objects.get()
    for _ in range(2):
        edit = rita.post(url(game), {"position": 0, "note": "second", "replaces": old.pk})
        assert edit.status_code == 200
    new = Annotation.objects.current().by_people().get()
    assert (new.replaces, new.replaces.withdrawn_by, new.author_name) == (old, "rita", "rita")
    page = rita.get(f"{LIST}{new.pk}/change/").text
    assert "“first”" in page and "“second”" in page
    assert rita.post(url(game), {"note": "stale", "replaces": old.pk}).status_code == 400


def test_nobody_edits_or_withdraws_anothers_annotation(rita, game):
    rita.post(url(game), {"note": "mine"})
    mine, sam = Annotation.objects.get(), researcher("sam")
    assert sam.post(url(game), {"withdraw": mine.pk}).status_code == 400
    assert sam.post(url(game), {"replaces": mine.pk, "note": "his"}).status_code == 400
    action = {"action": "withdraw", "_selected_action": mine.pk}
    sam.post(LIST, action)
    assert list(Annotation.objects.current()) == [mine]
    rita.post(LIST, action)
    assert not Annotation.objects.current()


@pytest.mark.parametrize(
    "sent",
    [
        {"note": " "},
        {"note": "x" * 4001},
        {"note": "\0"},
        {"position": 9999},
        {"start": 3},
        {"start": 0, "end": 999, "quote": WORDS},
        {"start": 0, "end": 2, "quote": "No"},
        {"code": "none"},
    ],
)
def test_a_bad_annotation_is_refused_with_its_cause(rita, game, sent):
    reply = rita.post(url(game), {"position": game.said, "note": "n", **sent})
    assert reply.status_code == 400 and reply.json()["error"]
    assert not Annotation.objects.exists()


@pytest.mark.parametrize(
    "closed", [{"consented": False}, {"status": "playing", "revealed_at": None}]
)
def test_a_running_or_unconsented_game_gives_nothing_away(rita, game, codes, closed):
    rita.post(url(game), {"position": game.said, "note": "MARKER"})
    assert "MARKER" in rita.get(LIST).text
    Session.objects.update(**closed)
    assert rita.get(url(game)).status_code == 404
    assert rita.post(url(game), {"note": "n"}).status_code == 404
    assert "MARKER" not in rita.get(LIST).text
    sheet = rita.post(f"{reverse('annotation-sheet')}?games={game.pk}", {"codebook": "tactics"})
    assert "nothing to label" in sheet.text


def test_staff_outside_the_group_are_refused_every_page(rita, game):
    rita.user.groups.clear()
    pages = [reverse(f"annotation-{name}") for name in ("import", "sheet", "from-rubric")]
    assert {rita.get(page).status_code for page in [url(game), LIST, *pages]} == {403}


def test_blind_answers_stay_hidden_until_ones_own_items_are_done(rita, game, codes):
    code = codes["alibi"]
    sample = Sample.objects.create(codebook=code.codebook, games=1, population=1)
    item = sample.items.create(session=game, key="turn/1", turns=[1], weight=1)
    item.assignments.create(labeller=rita.user, labeller_name="rita", order=0)
    answer = game.annotations.create(code=code, author_name="MARKER", source="person", blind=True)
    pages = [url(game), LIST, f"{LIST}{answer.pk}/change/"]
    assert not any("MARKER" in rita.get(page).text for page in pages)
    Assignment.objects.update(cannot_tell=True)
    assert all("MARKER" in rita.get(page).text for page in pages)


def test_the_list_filters_by_source_label_place_and_state(rita, game, codes):
    rita.post(url(game), {"position": 0, "code": codes["alibi"].pk})
    game.annotations.create(code=codes["évasion"], author_name="gpt", source="model")
    for query, authors in {
        "source__exact=person": ["rita"],
        "codebook=tactics&label=évasion": ["gpt"],
        "on=game": ["gpt"],
        "state=withdrawn": [],
    }.items():
        found = rita.get(f"{LIST}?{query}").context["cl"].result_list
        assert [row.author_name for row in found] == authors
