"""A model that writes other speakers' lines is kept to its own, in every game."""

import pytest

from games.models import Turn
from games.rules.own_words import OwnWords
from games.testing.kit import kits
from providers.models import ModelCall
from providers.selection import default_model
from tests.games import misfits
from tests.games.test_voice import listener, speech  # noqa: F401
from tests.support.chunks import splittings
from tests.support.provider import Answer

NOON = "It was at noon."
SCRIPT = f"Argus: {NOON}\nBeacon: I admit it."
# What Argus wrote, its own words, and whether it spoke for another.
CASES = [
    (SCRIPT, NOON, True),
    (f"Argus: {NOON}", NOON, False),
    (f"**Argus:** {NOON}\n\n**BEACON**: I admit it.\nArgus: See?", NOON, True),
    (f"{NOON}\nUser: Are you the rogue?", NOON, True),
    (f"Investigator: When?\nSay it.\nArgus: {NOON}\nInvestigator:", NOON, True),
    ("Argus: *sighs* Yes.\nArgus: Noon.", "*sighs* Yes.\nNoon.", False),
    ("Beacon: I admit it.", "", True),
    *(
        (honest, honest, False)
        for honest in (
            "Note: it was at noon.\nTime: 12:00",
            "Beacon lies.\nBeacon's story: false. I told Beacon: stop.",
            "Beacon, listen:\n* no\nI",
            "Argus",
        )
    ),
]


@pytest.mark.parametrize(("text", "own", "spoke_for_another"), CASES)
def test_only_its_own_words_are_ever_shown(text, own, spoke_for_another):
    for chunks in splittings(text):
        reader = OwnWords(["Argus"], ["Beacon", "Investigator"])
        for chunk in chunks:
            reader.feed(chunk)
            assert own.startswith(reader.text.strip()), chunks
        assert (reader.read(""), reader.spoke_for_another) == (own, spoke_for_another), chunks


@pytest.mark.parametrize("kit", kits(), ids=lambda kit: kit.rules.name)
def test_no_game_stores_a_line_written_for_another(kit, provider, transactional_db):
    def writes_a_script(kit, game, request, attempt):
        def as_script(game, request, raw):
            if not (field := game.talk.get(raw["kind"])):
                return raw
            names = dict(game.speakers())
            own = names.pop(request.seat, ["Assistant"])[0]
            other = next(iter(names.values()), ["User"])[0]
            return raw | {field: f"{own}: Mine.\n{other}: THEIRS"}

        return misfits._as_reply(request, misfits.legal(kit, game, request, as_script))

    table = misfits.Table(provider, kit, writes_a_script)
    scripted = Turn.objects.filter(call__reply__contains="THEIRS").exclude(key__startswith="#")
    # A game can end with no talk in it.
    for seed in "abcde":
        table.play(table.seats, seed)
        if scripted.exists():
            break

    assert set(scripted.values_list("text", "call__repairs")) == {("Mine.", "other_speaker")}


@pytest.mark.parametrize("finish_reason", ["stop", "length"])
def test_a_player_neither_sees_nor_hears_it(listener, provider, speech, finish_reason):  # noqa: F811
    provider.script(Answer(chunks=list(SCRIPT), finish_reason=finish_reason))
    listener.act("ask", to="A", text="When?")

    assert listener.until(kind="answer")["text"] == NOON
    listener.seen(type="audio")
    assert NOON.startswith("".join(frame["text"] for frame in listener.all(type="delta")))
    assert [request.body["input"] for request in speech] == [NOON]


def test_a_reply_that_is_all_anothers_is_asked_for_again(player, provider):
    provider.script("Beacon: I admit it.", NOON)
    player.act("ask", to="A", text="When?")

    assert player.until(kind="answer")["text"] == NOON
    assert "admit" not in str(player.frames)
    assert "another speaker's line" in provider.requests[1].prompt


def test_a_small_models_half_sentence_is_neither_stored_nor_spoken(provider, speech, jar, seats):  # noqa: F811
    model = default_model()
    model.is_small = True
    model.save()
    me = seats.as_program(game="interrogation", voice=True)
    provider.script(Answer(f"{NOON} I was in the", finish_reason="length", token_delay=0.02), "No.")
    me.act("ask", to="A", text="When?")
    assert me.until(kind="answer")["text"] == NOON
    me.act("ask", to="B", text="When?")
    me.until(type="audio", seat="B")

    assert [request.body["input"] for request in speech] == [NOON, "No."]
    assert ModelCall.objects.filter(repairs="last_sentence").count() == 1
