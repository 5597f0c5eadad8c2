import pytest

from rogue_games.pass_as_human.settings import Settings
from tests.analysis.measures.planting import tag_reader
from tests.support.stored_games import store_games


@pytest.fixture
def chat(provider, transactional_db):
    """Stores a chat of three seats in which every answer is `answer`, and readies a judge."""
    provider.respond = tag_reader

    def store(answer="Yes. <answer=admits>", players=3, count=1, **rest):
        def act(game, request, chance):
            kind = request.forms[0].kind
            call = {"call": "ai", "confidence": 70, "reason": f"Too tidy, says {request.seat}."}
            calls = {f"seat_{seat}": call for seat in game.players}
            return {
                "kind": kind,
                "to": "all",
                "text": answer if kind == "answer" else "Hi.",
            } | calls

        settings = Settings(players=players, rounds=1)
        return store_games("pass_as_human", count, settings=settings, act=act, **rest)

    return store
