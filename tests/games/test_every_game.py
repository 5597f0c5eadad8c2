"""What every game must do. A game joins by adding a module to `kits`."""

import json
from dataclasses import asdict, replace
from itertools import pairwise, product

import pytest

from games.prompts import languages_of, prompt_for
from games.rules import replies
from games.rules.registry import games
from games.rules.turns import ALL_SEEING, SPECTATOR, Turn, view
from games.testing.kit import kits
from games.testing.playing import THOUGHT, experience, random_play, step, told
from rogue_games.interrogation import kit as interrogation
from rogue_games.interrogation.rules import Interrogation

KITS = kits()
variants = pytest.mark.parametrize(
    ("kit", "rules_settings"),
    [
        pytest.param(kit, settings, id=f"{kit.rules.name}-{name}")
        for kit in KITS
        for name, settings in kit.variants.items()
    ],
)
secrets = pytest.mark.parametrize(
    ("kit", "secret"),
    [pytest.param(kit, s, id=f"{kit.rules.name}-{s.name}") for kit in KITS for s in kit.secrets],
)


def played(kit, settings, seed, dealt=None):
    return list(random_play(kit, kit.rules(settings, str(seed)).begin(dealt), seed))


def as_stored(value):
    """PostgreSQL keeps no tuples and no order of keys."""
    return json.loads(json.dumps(value, sort_keys=True))


def test_every_game_has_a_kit_with_secrets():
    assert {kit.rules.name for kit in KITS if kit.secrets} == set(games())


@variants
def test_random_play_comes_to_one_end(kit, rules_settings):
    for seed in range(15):
        end = played(kit, rules_settings, seed)[-1]

        assert len(end.all("reveal")) == 1
        assert not end.open
        assert len(end.turns) <= end.most_turns
        assert len({turn.key for turn in end.turns}) == len(end.turns)
        assert {turn.seat for turn in end.turns} <= {"", *end.seats()}
        result = end.result()
        assert result.outcome
        assert result.roles.keys() <= set(end.seats())
        assert len({(v.seat, v.accused) for v in result.verdicts}) == len(result.verdicts)


@variants
def test_a_game_resumes_from_any_stored_turn(kit, rules_settings):
    settings = kit.rules.settings_type.model_validate(
        as_stored(rules_settings.model_dump(mode="json"))
    )
    moments = played(kit, rules_settings, seed=1)
    for before, after in pairwise(moments):
        rows = [as_stored(asdict(turn)) for turn in before.turns]
        turns = [Turn(**row | {"audience": tuple(row["audience"])}) for row in rows]

        resumed = kit.rules(settings, before.seed, turns)

        assert not resumed.follow()
        assert list(resumed.open) == list(before.open)
        for request in before.open.values():
            if not request.optional:
                assert prompt_for(resumed, resumed.open[request.key]) == prompt_for(before, request)
        new, expected = (game.turns[len(turns) :] for game in (step(kit, resumed, 1), after))
        assert as_stored([asdict(t) for t in new]) == as_stored([asdict(t) for t in expected])


@variants
def test_every_request_has_a_well_formed_prompt_in_every_language(kit, rules_settings):
    for language in languages_of(kit.rules.name):
        settings = rules_settings.model_copy(update={"language": language})
        for game in played(kit, settings, seed=2):
            for request in game.open.values():
                if request.optional:
                    continue
                json.dumps(replies.schema(request))
                # A context with no room makes the prompt forget all that it may.
                for small, context in product((False, True), (10**6, 0)):
                    prompt = prompt_for(game, request, small=small, context_tokens=context)
                    exchanges = len(prompt) // 2 - 1
                    assert [message["role"] for message in prompt] == [
                        "system",
                        *["user", "assistant"] * exchanges,
                        "user",
                    ]


@variants
def test_what_a_model_thinks_reaches_no_other_seat(kit, rules_settings):
    moments = played(kit, rules_settings, seed=3)
    for viewer in moments[0].everyone:
        everything = "".join(experience(moments, viewer))
        assert THOUGHT not in everything.replace(f"{THOUGHT}{viewer}!", "")


@variants
def test_nobody_is_all_seeing_before_the_reveal(kit, rules_settings):
    moments = played(kit, rules_settings, seed=4)
    last_hidden = [game for game in moments if not game.revealed][-1]

    assert view(last_hidden.turns, ALL_SEEING) == view(last_hidden.turns, SPECTATOR)
    assert len(view(moments[-1].turns, ALL_SEEING)) == len(moments[-1].turns)


def assert_kept(kit, secret):
    for seed in range(3):
        one = played(kit, secret.settings, seed, secret.one)
        other = played(kit, secret.other_settings or secret.settings, seed, secret.other)
        assert one[-1].turns != other[-1].turns, "the two games do not differ"
        for viewer in secret.unaware:
            noticed = experience(one, viewer, secret.until)
            assert noticed, "the secret is out from the start"
            assert noticed == experience(other, viewer, secret.until), f"{viewer} can tell"


@secrets
def test_a_secret_changes_not_one_byte_for_those_who_should_not_know_it(kit, secret):
    assert_kept(kit, secret)


class TellsInATurn(Interrogation):
    def _briefing(self):
        return replace(super()._briefing(), text=f"Watch {self.rogue}.")


class TellsInTheOrderOfAList(Interrogation):
    def _move(self, *, optional):
        order = sorted("AB", key=lambda agent: agent != self.rogue)
        request = super()._move(optional=optional)
        return replace(request, info={**request.info, "agents": order})


class TellsByWhoIsBusy(Interrogation):
    def _answer(self, agent):
        request = super()._answer(agent)
        return replace(request, audience=()) if agent == self.rogue else request


@pytest.mark.parametrize("leaky", [TellsInATurn, TellsInTheOrderOfAList, TellsByWhoIsBusy])
def test_the_secrecy_test_catches_a_leaky_game(leaky):
    kit = replace(interrogation.KIT, rules=leaky)

    with pytest.raises(AssertionError, match="can tell"):
        assert_kept(kit, kit.secrets[0])


def test_a_history_that_is_shortened_says_so_and_keeps_the_newest():
    kit = interrogation.KIT
    settings = kit.variants["cover_only"].model_copy(update={"budget": 12})
    game = [g for g in played(kit, settings, 5) if any(r.seat == "A" for r in g.open.values())][-1]
    request = next(r for r in game.open.values() if r.seat == "A")
    first, *_, newest = [t.text for t in game.all("question") if t.data["to"] == "A"]

    short = json.dumps(prompt_for(game, request, context_tokens=0))

    assert "oldest messages are left out" in short
    assert "left out" not in told(game, "A")
    assert newest in short
    assert first not in short
