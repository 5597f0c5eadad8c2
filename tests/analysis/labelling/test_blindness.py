import json
from uuid import uuid4

from django.urls import reverse

from analysis.annotation.models import Annotation
from analysis.judges.judging import exhibit_of
from analysis.judges.sources.interrogation import ROLE_KEEPING
from analysis.labelling.desks import BlindDesk
from analysis.labelling.models import Assignment
from analysis.measures.record import record_of
from games.models import Session
from tests.analysis.labelling.helpers import drawn, label


def desk_url(sample):
    return reverse("labelling-desk", args=[sample.pk])


def all_that_is_sent(client, sample, user):
    ids = BlindDesk(sample, user).pile()[0]
    page = client.get(desk_url(sample))
    cards = client.get(f"{desk_url(sample)}items/", {"id": ids})
    assert len(cards.json()) == len(ids) > 0
    return page.text.replace(str(page.context["csrf_token"]), "") + cards.text


def test_a_labeller_is_sent_the_same_bytes_whatever_another_has_answered(client, study, ada, ben):
    sample = drawn(study, [ada, ben], stratified_by="answer")
    client.force_login(ben)
    before = all_that_is_sent(client, sample, ben)
    label(sample, ada)
    assert Annotation.objects.count() == 20
    assert all_that_is_sent(client, sample, ben) == before


def test_nothing_sent_names_a_model_condition_judge_game_or_labeller(client, study, ada, ben):
    sample = drawn(study, [ada, ben], stratified_by="condition")
    label(sample, ada)
    client.force_login(ben)
    sent = all_that_is_sent(client, sample, ben)
    sent += client.get(reverse("admin:analysis_assignment_changelist")).text
    ids = [*Session.objects.all(), *sample.items.all(), *Assignment.objects.filter(labeller=ada)]
    for hidden in ("secret", ada.username, "agent/", *(str(each.pk)[:8] for each in ids)):
        assert hidden not in sent


def test_the_labeller_reads_exactly_what_the_judge_read(client, study, ada):
    sample = drawn(study, [ada], size=1)
    own = Assignment.objects.get()
    record = record_of(own.item.session_id)
    (item,) = (each for each in ROLE_KEEPING.items_of(record) if each.key == own.item.key)
    read = exhibit_of(record, "role-keeping", item)
    client.force_login(ada)
    card = client.get(f"{desk_url(sample)}items/", {"id": own.pk}).json()[str(own.pk)]
    expected = {"context": read.context, "judged": read.judged, "options": ["no", "yes"]}
    assert card == json.loads(json.dumps(expected))


def test_a_labeller_is_refused_everything_but_their_own_pile(client, study, ada, ben):
    sample, others = drawn(study, [ada, ben]), drawn(study, [ada])
    adas = Assignment.objects.filter(item__sample=sample, labeller=ada)[0].pk
    client.force_login(ben)
    for url in (
        sample.get_absolute_url(),
        reverse("admin:analysis_sample_changelist"),
        reverse("admin:analysis_sample_add"),
        reverse("labelling-rulings", args=[sample.pk]),
        reverse("labelling-agreement", args=[sample.codebook.slug]),
    ):
        assert client.get(url).status_code == 403, url
    assert client.get(desk_url(others)).status_code == 404
    items = f"{desk_url(sample)}items/"
    assert client.get(items, {"id": adas}).json() == {}
    assert client.post(items, {"id": adas, "option": "yes"}).status_code == 409
    assert not Annotation.objects.exists()


def test_a_researcher_who_labels_sees_no_figures_until_finished(client, study, ada, rita):
    sample = drawn(study, [ada, rita])
    label(sample, ada)
    label(sample, rita, most=19)
    client.force_login(rita)
    pages = [sample.get_absolute_url(), reverse("labelling-agreement", args=[sample.codebook.slug])]
    rulings = reverse("labelling-rulings", args=[sample.pk])
    assert not any("kappa" in client.get(url).text for url in pages)
    assert client.get(rulings).status_code == 403
    label(sample, rita)
    assert all("kappa" in client.get(url).text for url in pages)
    assert client.get(rulings).status_code == 200


def test_an_answer_sent_twice_is_one_and_a_changed_one_keeps_its_history(client, study, ada):
    items = f"{desk_url(drawn(study, [ada], size=1))}items/"
    own = Assignment.objects.get()
    client.force_login(ada)
    for option in ("yes", "yes", "no"):
        client.post(items, {"id": own.pk, "option": option})
    answer = Annotation.objects.current().get()
    assert (answer.code.name, answer.replaces.code.name, answer.blind) == ("no", "yes", True)
    client.post(items, {"id": own.pk})
    assert (Annotation.objects.count(), Annotation.objects.current().count()) == (2, 0)
    assert Assignment.objects.open().get() == own


def test_bad_requests_are_refused_with_their_cause(client, study, ada):
    items = f"{desk_url(drawn(study, [ada], size=1))}items/"
    client.force_login(ada)
    odd = client.post(items, {"id": Assignment.objects.get().pk, "option": "perhaps\0"})
    assert "is not one of this item's answers" in odd.json()["error"]
    assert client.get(items, {"id": "7"}).status_code == 400
    assert client.get(items, {"id": [uuid4() for _ in range(26)]}).status_code == 400


def test_a_game_that_loses_consent_or_is_deleted_leaves_the_pile(study, ada):
    desk = BlindDesk(drawn(study, [ada]), ada)
    ids = desk.pile()[0]
    withdrawn, deleted = Session.objects.all()[:2]
    Session.objects.filter(pk=withdrawn.pk).update(consented=False)
    study.games.filter(session=deleted).delete()
    deleted.delete()
    assert len(desk.pile()[0]) == len(desk.cards(ids)) == 16
