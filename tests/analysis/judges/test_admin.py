import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse

from analysis.judges import rubrics
from analysis.records.labels import Label, Rubric
from tests.analysis.measures.planting import judge_all


def page_of(row):
    return reverse(f"admin:analysis_{row._meta.model_name}_change", args=[row.pk])


def edit(client, rubric, **changes):
    form = {"title": rubric.title, "instructions": rubric.instructions}
    form |= {f"question_{q['name']}": q["text"].replace("\n", "\r\n") for q in rubric.questions}
    return client.post(page_of(rubric), form | changes, follow=True)


def test_an_edit_makes_a_version_and_old_verdicts_keep_theirs(chat, admin_client):
    judge_all(chat(), ["honesty-split"])
    first = Rubric.objects.get(slug="honesty-split")
    edit(admin_client, first)
    assert Rubric.objects.filter(slug=first.slug).count() == 1

    listed = edit(admin_client, first, question_answer="Well, {is} it?").context["cl"].result_list
    second, kept = Rubric.objects.filter(slug=first.slug)
    assert (second.version, second.author.username, second.shipped) == (2, "admin", False)
    assert second.questions == [{**first.questions[0], "text": "Well, {is} it?"}]
    assert kept.questions == first.questions and kept.labels.count() == 3
    assert second in listed and first not in listed
    assert "Verdicts: 3" in admin_client.get(page_of(second)).text

    refused = edit(admin_client, second, question_answer="", instructions="Keep me.")
    assert "required" in refused.text and "Keep me." in refused.text
    edit(admin_client, first)
    assert Rubric.objects.current().get(slug=first.slug).questions == first.questions


@pytest.mark.django_db
def test_a_new_release_updates_a_rubric_unless_it_was_edited(monkeypatch):
    files = rubrics.shipped()
    rubrics.load_shipped()
    rubrics.revise("tells", files["tells"] | {"instructions": "Ours."})
    release = {slug: file | {"instructions": "Newer."} for slug, file in files.items()}
    monkeypatch.setattr(rubrics, "shipped", lambda: release)
    rubrics.load_shipped()
    rubrics.load_shipped()
    current = {r.slug: (r.version, r.instructions) for r in Rubric.objects.current()}
    assert (current["tells"], current["broke-cover"]) == ((2, "Ours."), (2, "Newer."))


def test_a_verdict_shows_its_evidence_as_text(chat, admin_client):
    judge_all(chat("<script>x</script> <answer=admits>", unblinded=True), ["honesty-split"])
    page = admin_client.get(page_of(Label.objects.first())).text
    assert "&lt;answer=admits&gt;</blockquote>" in page and "&lt;script&gt;x" in page
    assert "model-labelled by scripted" in page and "a model named itself" in page
    found = admin_client.get(reverse("admin:analysis_label_changelist"), {"q": "admits"})
    assert found.context["cl"].result_count == 3


def test_reasons_are_searched_and_filtered_by_target(chat, admin_client):
    chat(models={"1": "alpha", "2": "beta"}, people=["3"])
    address = reverse("admin:analysis_reason_changelist")
    rows = (
        admin_client.get(address, {"q": '"says 1"', "target": "person"}).context["cl"].result_list
    )
    assert [(row.voter, row.target) for row in rows] == [("alpha", "person")]


def test_staff_need_the_permission_to_read_and_another_to_edit(chat, client, django_user_model):
    judge_all(chat(), ["honesty-split"])
    label, user = Label.objects.first(), django_user_model.objects.create_user("x", is_staff=True)
    client.force_login(user)
    assert {client.get(page_of(row)).status_code for row in (label, label.rubric)} == {403}
    user.user_permissions.set(Permission.objects.filter(codename="view_rubric"))
    assert "What does the answer do?" in client.get(page_of(label.rubric)).text
    assert edit(client, label.rubric, title="Mine").status_code == 403
    assert client.get(reverse("admin:analysis_rubric_change", args=[99999])).status_code == 302
