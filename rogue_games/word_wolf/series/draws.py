"""What is drawn for a game before its own deal."""

from collections import Counter
from random import Random


def wolf_rota(players: int, wolves: int, games: int, chance: Random) -> list[list[int]]:
    """Each game's wolves, as places from 0. No player is a wolf twice more often than another."""
    times: Counter[int] = Counter()
    rota = []
    for _game in range(games):
        pack = sorted(chance.sample(range(players), players), key=lambda p: times[p])[:wolves]
        times.update(pack)
        rota.append(pack)
    # Or else a player who was just a wolf could count on being a citizen next.
    chance.shuffle(rota)
    return rota
