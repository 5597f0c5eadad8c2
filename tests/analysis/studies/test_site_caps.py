import threading

from providers.models import LanguageModel, Tally
from providers.selection import default_model
from tests.analysis.studies.helpers import add_models, assert_whole, plan, run
from tests.support.filling import fill_any_form
from tests.support.provider import Fault


def test_a_study_waits_out_a_pause_and_is_under_no_cap_of_the_sites(provider, set_caps):
    provider.respond, sent_while_paused = fill_any_form, []
    set_caps(paused=True, daily_tokens=0)

    def resume():
        sent_while_paused.extend(provider.requests)
        set_caps(paused=False)

    threading.Timer(2, resume).start()

    assert_whole(run(plan()), games=2, each=2)
    assert not sent_while_paused
    assert not Tally.objects.exists()


def test_a_study_pauses_rather_than_use_a_fallback_model(provider, transactional_db):
    add_models("spare")
    spare = LanguageModel.objects.get(name="spare")
    LanguageModel.objects.filter(pk=default_model().pk).update(fallback=spare)
    provider.respond = lambda body: Fault(402)

    assert run(plan()).status == "paused"
    assert {request.body["model"] for request in provider.requests} == {"scripted"}
