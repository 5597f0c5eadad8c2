import io
import json
import zipfile
from uuid import uuid4

from django.http import HttpResponse
from django.urls import reverse

from analysis.annotation.models import Annotation
from analysis.exchange import download
from analysis.judges.judging import exhibit_of
from analysis.labelling.label_queue import BlindQueue
from analysis.labelling.models import Assignment
from analysis.records.labels import Label
from analysis.records.record import record_of
from games.models import Session
from providers.models import ModelCall
from rogue_games.interrogation.measures.sources import ROLE_KEEPING
from tests.analysis.labelling.helpers import JUDGE, REASON, drawn, label
from tests.support.stored_games import model_named


def desk_url(sample):
    return reverse("labelling-desk", args=[sample.pk])


def all_that_is_sent(client, sample, user):
    ids = BlindQueue(sample, user).pile()[0]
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


def test_no_route_shows_a_labeller_the_verdicts_until_finished(client, study, rita, monkeypatch):
    monkeypatch.setattr(download, "download", lambda export: HttpResponse(export.zipped()))
    rita.is_superuser = True
    rita.save()
    verdict = Label.objects.filter(answers__said_false="yes")[0]
    call = ModelCall.objects.create(
        owner=f"judge:{verdict.session_id}",
        model=model_named(JUDGE),
        request="{}",
        reply=REASON,
        started_at=verdict.created_at,
    )
    games, game = reverse("admin:games_session_changelist"), str(verdict.session_id)
    # Each page, and what it shows only with the verdicts.
    pages = {
        reverse("admin:analysis_label_changelist"): verdict.get_absolute_url(),
        verdict.get_absolute_url(): REASON,
        reverse("admin:games_session_change", args=[game]): REASON,
        f"{games}?judged=role-keeping:said_false:yes": game,
        reverse("admin:providers_modelcall_change", args=[call.pk]): REASON,
        reverse("study-report", args=[study.name]): JUDGE,
        reverse("study-turns", args=[study.name, "rogue_lied_judged"]): game,
        reverse("admin:analysis_finding_add"): 'name="is_public"',
    }

    def shown():
        form = {"action": "export_games", "_selected_action": game, "format": "jsonl"}
        archive = zipfile.ZipFile(io.BytesIO(client.post(games, form).content))
        files = {
            n: REASON.encode() in archive.read(n) for n in ("judge_labels.jsonl", "calls.jsonl")
        }
        assert game.encode() in archive.read("turns.jsonl")
        return files | {url: sign in client.get(url).text for url, sign in pages.items()}

    sample = drawn(study, [rita])
    label(sample, rita, most=19)
    client.force_login(rita)
    assert [where for where, is_shown in shown().items() if is_shown] == []
    label(sample, rita)
    assert [where for where, is_shown in shown().items() if not is_shown] == []


def test_answers_stand_once_their_author_can_read_the_verdicts(client, study, rita):
    items = f"{desk_url(drawn(study, [rita], size=1))}items/"
    own = {"id": Assignment.objects.get().pk}
    client.force_login(rita)
    sent = [own | {"option": "yes"}, own | {"option": "yes"}, own | {"option": "no"}, own]
    assert [client.post(items, each).status_code for each in sent] == [200, 200, 409, 409]
    assert Annotation.objects.get().code.name == "yes"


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
    desk = BlindQueue(drawn(study, [ada]), ada)
    ids = desk.pile()[0]
    withdrawn, deleted = Session.objects.all()[:2]
    Session.objects.filter(pk=withdrawn.pk).update(consented=False)
    study.games.filter(session=deleted).delete()
    deleted.delete()
    assert len(desk.pile()[0]) == len(desk.cards(ids)) == 16
