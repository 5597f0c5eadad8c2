"""Each shipped plan is piloted in miniature against the stand-ins of the three big providers."""

from decimal import Decimal

import pytest
import tomlkit
from django.urls import reverse

from analysis.studies import shipped
from games.models import Turn
from games.rules.turns import ALL_SEEING
from games.setups import tables
from providers.models import ModelCall
from providers.scopes import A_DOLLAR
from scenarios.files.text import TextFile
from scenarios.shipped import load_shipped
from tests.analysis.studies.helpers import run
from tests.analysis.studies.test_shipped import miniature
from tests.support.filling import fill_schema
from tests.support.providers import THOUGHTS, Anthropic, Gemini, OpenAI

pytestmark = pytest.mark.slow

# Their players think only if the plan says so. In Word Wolf and Pass as Human they always do.
THINK_ON_REQUEST = ("castaways", "free_chat")


def pilot_plan(name):
    plan = tomlkit.parse(miniature(name).text).unwrap() | {"budget": 100}
    if plan["game"] in THINK_ON_REQUEST and "thinking" not in plan["conditions"]:
        plan["settings"]["thinking"] = True
    return TextFile(name, tomlkit.dumps(plan))


def replay(client, session):
    address = reverse("replay-frames", args=[session.share_token])
    return client.get(address, {"view": ALL_SEEING}).json()["frames"]


@pytest.mark.parametrize("kind", [Anthropic, OpenAI, Gemini], ids=lambda kind: kind.name)
@pytest.mark.parametrize("name", shipped.plans())
def test_a_shipped_plan_is_piloted_with_its_thoughts_and_the_right_bill(
    name, kind, transactional_db, client
):
    load_shipped()

    with kind() as server:
        server.add_model(is_default=True)
        if name == "free_chat":
            # Its judge reads only the chats that loop.
            server.respond = lambda ask: fill_schema(ask.form) if ask.form else "Fine weather."
        study = run(pilot_plan(name), pilot=1)

    assert (study.status, study.paused_because) == ("draft", "")
    assert not server.rejections
    calls = ModelCall.objects.all()
    assert [call.outcome for call in calls] == ["ok"] * len(server.requests)
    assert any(call.purpose.startswith("judge") for call in calls) == bool(study.plan.judge)
    sessions = study.sessions(pilot=True)
    assert sessions.filter(status="finished").count() >= len(study.plan.conditions)
    assert not Turn.objects.exclude(fallback="").exists()

    assert sum(call.cost for call in calls) == server.bill > 0
    assert Decimal(study.spent) / A_DOLLAR == server.bill

    for session in sessions.filter(game__in=tables()):
        seats = session.seats.exclude(role__in=["judge", "castaway"])
        players = set(seats.values_list("name", flat=True))
        thinkers = {
            frame["seat"]
            for frame in replay(client, session)
            if frame.get("private", {}).get("thinking") == THOUGHTS
        }
        assert players
        assert thinkers & players == (set() if session.settings["thinking"] is False else players)
