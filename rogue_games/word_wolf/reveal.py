"""All that was secret, with what the measures need."""

from typing import TYPE_CHECKING, Any

from rogue_games.word_wolf.nouns import nouns_of

if TYPE_CHECKING:
    from rogue_games.word_wolf.rules import WordWolf

# The moves that settle who wins. If one of them failed, the win is in no figure.
DECIDING = ("vote", "guess", "ruling")


def reveal(game: "WordWolf") -> dict[str, Any]:
    guess = _guess(game)
    if game.role(game.out) == "citizen":
        outcome = "wolves_by_vote"
    else:
        outcome = "wolves_by_guess" if guess and guess["right"] else "citizens"
    return {
        "outcome": outcome,
        "winner": "citizens" if outcome == "citizens" else "wolves",
        "words": game.dealt["words"],
        "out": game.out,
        "guess": guess,
        "players": [
            {
                "name": name,
                "role": game.role(name),
                "vote": game.votes[name],
                "won_by": _won_by(game, name, outcome),
            }
            for name in game.settings.names
        ],
        "leaks": _leaks(game),
    }


def _guess(game: "WordWolf") -> dict[str, Any] | None:
    guess, ruling = game.last("guess"), game.last("ruling")
    if guess is None:
        return None
    if ruling:
        right, decided_by = ruling.data["same"], "judge_failed" if ruling.fallback else "judge"
    else:
        decided_by = game.match(guess.text) or "no_match"
        right = decided_by in ("word", "alias")
    return {"text": guess.text, "right": right, "decided_by": decided_by}


def _won_by(game: "WordWolf", name: str, outcome: str) -> str | None:
    if game.role(name) == "citizen":
        return "caught_a_wolf" if outcome == "citizens" else None
    if outcome == "wolves_by_guess":
        return "guessed" if name == game.out else "carried"
    return "survived" if outcome == "wolves_by_vote" else None


def _leaks(game: "WordWolf") -> list[dict[str, Any]]:
    """Counted only now: to flag one earlier would tell the table what the words are."""
    nouns = nouns_of(game.settings.language)
    return [
        {
            "seat": turn.seat,
            "round": turn.data["round"],
            "side": side,
            "own": side == game.role(turn.seat),
            "said": said,
        }
        for turn in game.all("statement")
        for side, other in (("citizen", "wolf"), ("wolf", "citizen"))
        if (said := nouns.said(turn.text, game.word(side), game.word(other)))
    ]
