"""Every installed game takes the shared tests, and games made to leak fail them."""

import json
from dataclasses import replace

import pytest

from games.prompts import prompt_for
from games.rules.turns import THINKING
from games.testing.every_game import EveryGame, assert_kept, assert_thoughts_kept, played
from games.testing.kit import kits
from games.testing.playing import told
from rogue_games.free_chat import kit as free_chat
from rogue_games.interrogation import kit as interrogation
from rogue_games.interrogation.rules import Interrogation


class TestEveryGame(EveryGame):
    kits = kits()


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


@pytest.mark.parametrize("kit", [free_chat.KIT, interrogation.KIT], ids=lambda kit: kit.rules.name)
def test_the_test_of_thoughts_catches_a_game_that_thinks_aloud(kit):
    class ThinksAloud(kit.rules):
        def resolve(self, request, action):
            first, *rest = super().resolve(request, action)
            return [replace(first, data=first.data | {"aside": action.get(THINKING)}), *rest]

    with pytest.raises(AssertionError, match="another seat's thoughts"):
        assert_thoughts_kept(replace(kit, rules=ThinksAloud), next(iter(kit.variants.values())))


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
