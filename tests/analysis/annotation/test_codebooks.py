import pytest
from django.contrib.admin.models import LogEntry
from django.urls import reverse

from analysis.annotation.models import Code, Codebook
from analysis.judges.rubrics import load_shipped

BOOKS = "/admin/analysis/codebook/"


@pytest.fixture
def edit(rita, game, codes):
    """Posts the codebook's form, whose first code is in use."""
    game.annotations.create(code=codes["alibi"], author_name="sam", source="person")
    form = {"title": "Tactics", "codes-TOTAL_FORMS": 2, "codes-INITIAL_FORMS": 2}
    for n, code in enumerate(codes.values()):
        form |= {f"codes-{n}-id": code.pk, f"codes-{n}-name": code.name, f"codes-{n}-order": 0}
    page = f"{BOOKS}{code.codebook_id}/change/"
    return lambda changes: rita.post(page, form | changes)


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"codes-0-name": "lie", "same_meaning": "on"}, "keeps its name"),
        ({"codes-0-DELETE": "on"}, "cannot be deleted"),
        ({"codes-0-description": "New"}, "Labels rest on this wording"),
        ({"instructions": "New"}, "Labels rest on this wording"),
        ({"codes-1-name": "ALIBI"}, "differ only in case"),
    ],
)
def test_a_code_in_use_is_not_silently_deleted_or_redefined(edit, changes, told):
    assert told in edit(changes).text
    assert list(Code.objects.values_list("name", "description")) == [("alibi", ""), ("évasion", "")]


def test_a_confirmed_rewording_leaves_the_old_words_in_the_history(edit, rita):
    Code.objects.filter(name="alibi").update(description="Old")
    edit({"codes-0-description": "New", "same_meaning": "on", "codes-1-DELETE": "on"})
    code = Code.objects.get()
    assert code.description == "New"
    assert "The description of alibi read: “Old”" in LogEntry.objects.get().get_change_message()
    assert rita.get(f"{BOOKS}{code.codebook_id}/delete/").status_code == 403


def test_one_click_makes_a_judges_question_a_codebook_once(rita):
    load_shipped()
    page = reverse("annotation-from-rubric")
    assert 'value="lie-strict/lied"' in rita.get(page).text
    for _ in range(2):
        assert rita.post(page, {"question": "lie-strict/lied"}, follow=True).status_code == 200
    book = Codebook.objects.get(rubric="lie-strict", question="lied")
    assert [code.name for code in book.codes.all()] == ["no", "yes"]
    assert "no, yes" in rita.get(BOOKS).text
