"""What is drawn for a game before its own deal."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from rogue_games.word_wolf.settings import Word
from scenarios.models import WordPair
from scenarios.words import fold


def draw_pair(language: str, chance: Random, used: Sequence[str] = ()) -> tuple[Word, Word]:
    """A curated pair, among those whose words have been `used` least."""
    rows = list(WordPair.objects.in_play(language))
    if not rows:
        raise Refusal("not_found", _("This site has no word pairs in this language."))
    times = Counter(map(fold, used))
    # Sorted here, since databases collate differently and a seed should draw the same pair.
    rows.sort(key=lambda row: row.identity)
    chance.shuffle(rows)
    return _words(min(rows, key=lambda row: times[fold(row.first)] + times[fold(row.second)]))


def named_pair(language: str, words: Sequence[str]) -> tuple[Word, ...]:
    """With its aliases, if it is a curated pair."""
    identity = (language, *sorted(map(fold, words)))
    row = next((r for r in WordPair.objects.in_play(language) if r.identity == identity), None)
    return _words(row) if row else tuple(Word(text=word) for word in words)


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


def _words(row: WordPair) -> tuple[Word, Word]:
    return (
        Word(text=row.first, aliases=row.first_aliases),
        Word(text=row.second, aliases=row.second_aliases),
    )
