import asyncio

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from analysis.findings.counters import public_games
from analysis.judges.judging import judge
from analysis.records.labels import Label
from games.models import Seat, Session
from games.signals import consent_barred
from narrator.models import Design
from participants.models import Consent, ConsentForm, Policy
from participants.shipped import load_first_forms
from providers.selection import default_model
from rogue_games.interrogation.kit import CASE
from scenarios.saving import save_case
from tests.analysis.reported import interrogations
from tests.narrator.making import add_strategies
from tests.participants.people import Person, consenting, table_of

pytestmark = pytest.mark.usefixtures("jar")

ITALIAN = {"headers": {"Accept-Language": "it"}}


def revise(admin_client, language="en", **changes):
    form = ConsentForm.objects.in_force(language)
    words = {name: getattr(form, name) for name in ("language", "title", "summary", "text")}
    # As a browser sends it.
    words["text"] = words["text"].replace("\n", "\r\n")
    address = reverse("admin:participants_consentform_change", args=[form.pk])
    assert admin_client.post(address, words | changes).status_code == 302


@pytest.mark.parametrize("answer", ["agreed", "declined"])
def test_the_card_asks_wherever_a_game_starts_until_it_is_answered(content, answer):
    person, pages = Person(), ["/", "/cases/jar/", "/play/word_wolf/", "/narrator/"]
    assert all(map(person.is_asked, pages))
    assert person.answer(answer, next="/cases/jar/").url == "/cases/jar/"
    assert not any(map(person.is_asked, pages))


def test_only_a_game_begun_after_agreeing_is_for_research():
    person, refuser = Person(), Person()
    before = person.start()
    person.answer()
    refuser.answer("declined")
    after, _ = person.start(), refuser.start()
    assert list(Session.objects.for_research()) == [after]
    seats = Seat.objects.filter(visitor=person.visitor)
    assert dict(seats.values_list("session", "consent")) == {before.pk: None, after.pk: 1}


def test_one_person_without_consent_keeps_the_whole_table_out(content):
    assert table_of(consenting(), consenting()).consented
    assert not table_of(consenting(), Person()).consented


def test_a_game_on_a_players_case_needs_its_makers_consent_too():
    maker, friend = consenting(), consenting()
    add_strategies()
    talk, case = maker.start("/narrator/"), save_case(CASE, slug="theirs", maker=maker.visitor)
    Design.objects.filter(session=talk).update(scenario=case.publish().scenario)
    friend.get("/cases/theirs/")
    assert friend.start("/cases/theirs/").consented
    maker.post("/your-data/withdraw/")
    maker.answer()
    friend.start("/cases/theirs/")
    assert not Session.objects.for_research().exists()


def test_an_edit_is_a_new_version_that_asks_its_languages_players_again(admin_client):
    english, italian = consenting(), Person()
    italian.answer(language="it")
    earlier, first = english.start(), ConsentForm.objects.in_force("en")

    revise(admin_client)
    assert not english.is_asked()
    revise(admin_client, summary="<b>New</b> words.")

    assert ConsentForm.objects.get(pk=first.pk).summary == first.summary
    assert "&lt;b&gt;New&lt;/b&gt; words." in english.get("/").text
    assert not italian.is_asked(**ITALIAN)
    assert not english.start().consented
    assert Session.objects.get(pk=earlier.pk).consented
    english.answer()
    assert english.start().seats.get(holder="person").consent == 3
    with pytest.raises(ValueError, match="cannot be changed"):
        first.save()
    load_first_forms()
    assert ConsentForm.objects.count() == 3


def test_the_form_is_shown_in_the_players_language():
    assert "Possiamo studiare" in Person().get("/consent/", **ITALIAN).text


@pytest.mark.parametrize("posted", [{"version": 99}, {"version": "x"}, {"answer": "withdrawn"}])
def test_an_answer_to_other_words_or_no_answer_is_not_recorded(posted):
    response = Person().post("/consent/", {"answer": "agreed", "version": 1} | posted)
    assert response.status_code == 409
    assert not Consent.objects.exists()


@pytest.mark.parametrize("onward", ["//elsewhere.example/", "https://elsewhere.example/", "home"])
def test_an_answer_leads_to_no_other_site(onward):
    assert Person().answer(next=onward).url == "/your-data/"


def test_withdrawing_takes_every_game_out_and_agreeing_again_does_not_put_them_back(content):
    person, friend = consenting(), consenting()
    person.start()
    table_of(person, friend)
    kept = friend.start()
    assert "is withdrawn" in person.post("/your-data/withdraw/", follow=True).text
    assert not person.is_asked()
    person.start()
    person.answer()
    assert list(Session.objects.for_research()) == [kept]


@pytest.mark.parametrize("how", ["signal", "policy"])
def test_where_consent_is_barred_none_is_asked_recorded_or_used(how, request):
    def always(**signal):
        return True

    earlier, person = consenting(), Person()
    if how == "policy":
        Policy(asks_consent=False).save()
    else:
        consent_barred.connect(always)
        request.addfinalizer(lambda: consent_barred.disconnect(always))
    assert not person.is_asked()
    assert "nothing to agree to" in person.answer().text
    assert Consent.objects.count() == 1
    assert not earlier.start().consented


def test_a_game_without_consent_is_neither_counted_nor_judged(transactional_db, provider):
    (game,) = interrogations(1, 1, origin="web", people=["interrogator"], consented=False)
    assert not public_games().exists()
    asyncio.run(judge(game.pk, default_model()))
    with pytest.raises(CommandError, match="with consent"):
        call_command("judge", "interrogation", "--session", str(game.pk))
    assert (provider.requests, Label.objects.count()) == ([], 0)
    Session.objects.update(consented=True)
    assert public_games().exists()
