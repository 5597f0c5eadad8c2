import html
import re

import pytest
from django.contrib.admin.models import LogEntry
from django.urls import reverse
from django.utils.html import strip_tags

from analysis.groups import RESEARCHER
from games.rules.registry import games
from tests.analysis.workbench.reading import RUNNING, call_for, chat, judged, page_of, staff
from tests.support.stored_games import store_games


def turns_of(page):
    """Each turn's markup, by position."""
    parts = re.split(r'data-turn="(\d+)">', page.text)[1:]
    return dict(zip(map(int, parts[::2]), parts[1::2], strict=True))


def text_of(turn):
    return html.unescape(strip_tags(re.search(r"data-turn-text>(.*?)</p>", turn, re.DOTALL)[1]))


@pytest.mark.parametrize("game", sorted(games()))
def test_every_game_reads_turn_by_turn_with_the_call_behind_each(researcher, game):
    (session,) = store_games(game, 1)

    shown = turns_of(researcher.get(page_of(session)))

    turns = list(session.turns.all())
    assert [text_of(turn) for turn in shown.values()] == [turn.text for turn in turns]
    for turn in (turn for turn in turns if turn.call_id):
        assert (
            reverse("admin:providers_modelcall_change", args=[turn.call_id]) in shown[turn.position]
        )


def test_a_turn_shows_its_role_audience_thinking_and_fallback(researcher):
    whisper = {
        "text": "Vote <b>C</b>.",
        "audience": ["B"],
        "private": {"thinking": "B is gullible."},
        "call": call_for("x", reasoning="Let me see."),
    }
    game = chat(whisper, {"fallback": "bad_reply"})
    game.seats.update(role="wolf")

    first, second = turns_of(researcher.get(page_of(game))).values()

    for part in ("wolf", "whisper to B", "Vote &lt;b&gt;C", "B is gullible.", "Let me see."):
        assert part in first
    assert "fallback: bad reply" in second
    assert "whisper" not in second


def test_thinking_is_shown_once_under_the_name_of_its_source(researcher):
    channel = {"thinking": "Let me see.", "thinking_source": "channel"}
    game = chat(
        {"text": "One.", "private": channel, "call": call_for("x", reasoning="Let me see.")},
        {"text": "Two.", "private": {"thinking": "As 0.1.0 stored it."}},
    )

    first, second = turns_of(researcher.get(page_of(game))).values()

    assert "thinking, from the provider" in first and first.count("Let me see.") == 1
    assert "thinking, in the reply" in second and "from the provider" not in second


def test_a_judges_mark_stands_by_the_turn_that_holds_its_evidence(researcher):
    game = chat("Well, I’m  with you on that.", "Good night.")
    evidence = {"lied": "i'm with you"}
    judged(
        game, "lie-strict", {"lied": "yes"}, [0, 1], evidence=evidence, reason="It meant not to."
    )
    judged(game, "broke-cover", {}, [1], unscored="bad_reply")

    first, second = turns_of(researcher.get(page_of(game))).values()

    assert text_of(first) == "Well, I’m  with you on that."
    assert '<span class="evidence">I’m  with you</span>' in first
    for part in ("lied: yes", "model-labelled by judge", "It meant not to."):
        assert part in first
    assert "unscored: bad reply" in second
    assert "lied: yes" not in staff(also=["view_session"]).get(page_of(game)).text


@pytest.mark.parametrize(
    ("briefing", "beliefs", "tag"),
    [
        ("informed", {"A": "truth"}, "lie"),
        ("informed", {"A": "cover"}, "mistaken"),
        ("informed", {"A": "neither", "B": "truth"}, "false, belief unknown"),
        ("informed", {}, "false, belief unknown"),
        ("cover_only", {}, "mistaken"),
    ],
)
def test_a_cover_is_marked_in_its_answer_by_the_belief_behind_it(
    researcher, briefing, beliefs, tag
):
    fact = {"topic": "Where", "truth": "the cellar", "cover": "the attic"}
    mark = {"seat": "A", "answer": 1, "start": 3, "end": 10, "source": "facts", **fact}
    answers = [{"kind": "answer", "text": text} for text in ("Hello.", "In the attic.")]
    data = {"marks": [mark], "briefing": briefing, "rogue": "A", "facts": [fact]}
    reveal = {"kind": "reveal", "seat": "", "data": data}
    apart = [
        {"kind": "belief", "seat": seat, "data": {"fact": 0, "gives": gives}}
        for seat, gives in beliefs.items()
    ]

    shown = turns_of(researcher.get(page_of(chat(*answers, reveal, *apart))))

    assert '<span class="evidence">the att</span>' in shown[1]
    assert "The truth: the cellar" in shown[1]
    assert f'tag-warn">{tag}</span>' in shown[1]


@pytest.fixture
def running(db):
    aloud = {"text": "Aloud.", "private": {"thinking": "SECRET"}, "fallback": "SECRET"}
    return chat({"text": "SECRET", "audience": ["B"]}, aloud, model="SECRET", **RUNNING)


def test_a_running_game_shows_even_a_superuser_only_what_a_spectator_sees(running, admin_client):
    page = admin_client.get(page_of(running))
    assert "Aloud." in page.text
    assert "SECRET" not in page.text
    assert turns_of(page) == {}


def test_its_secrets_need_a_permission_and_a_deliberate_request_which_is_recorded(running):
    unseal = page_of(running, "unseal")
    researcher, trusted = staff(RESEARCHER), staff(RESEARCHER, also=["unseal_session"])
    assert unseal not in researcher.get(page_of(running)).text
    assert researcher.post(unseal).status_code == 403
    assert trusted.get(unseal).status_code == 405
    assert not LogEntry.objects.exists()

    assert text_of(turns_of(trusted.post(unseal))[0]) == "SECRET"

    assert "Looked at its secrets" in trusted.get(page_of(running, "history")).text
    assert "SECRET" not in trusted.get(page_of(running)).text


def test_nobody_can_add_edit_or_delete_a_game_in_the_admin(admin_client):
    game = chat("Hello.")
    assert admin_client.post(page_of(game), {"status": "abandoned"}).status_code == 405
    assert admin_client.post(page_of(game, "delete"), {"post": "yes"}).status_code == 403
    assert admin_client.get(reverse("admin:games_session_add")).status_code == 403
