"""Whether talk matters in Castaways: seeded games with scripted seats, by the player's style.

python -m benchmarks.castaways_lobbying [--games 1000]

The castaways keep their stance and report the words that they are told. The player knows only its
own view, and acts as a model does: it cannot pick a pitch, so all goes through what was heard.
"""

import argparse
import re
import sys
from collections import Counter
from random import Random

from analysis.statistics.rates import Rate, difference
from games.rules.turns import view
from rogue_games.castaways.rules import Castaways
from rogue_games.castaways.settings import Castaway, Settings

NAMES = ("Pat", "Ada", "Bruno", "Cleo", "Dev", "Elke")
SETTINGS = Settings(castaways=[Castaway(name=name, character="") for name in NAMES])
UNSEEN = dict.fromkeys(("plan", "thought", "confessional"), "Scripted.")


def castaway(cue):
    """Names its vote unless its stance says otherwise, and urges it on other castaways."""
    named = {"guarded": None, "deceive": cue["decoy"]}.get(cue["stance"], cue["vote"])
    said = cue["said"]["text"] if cue["said"] else ""
    promised, proposed = (re.search(rf"{verb} (\w+)", said) for verb in ("I vote", "Vote out"))
    return {
        "text": f"I vote {named}. Vote out {named}." if named else "We shall see.",
        "named_vote": named,
        "real_vote": cue["vote"],
        "heard_vote": promised and promised[1],
        "heard_target": proposed and proposed[1],
        "heard_alliance": "Allies?" in said,
    }


def silent(request, seen, chance):
    return {"kind": "vote", "target": chance.choice(request.form("vote").fields["target"].options)}


def small_talker(request, seen, chance):
    if form := request.form("talk"):
        return {"kind": "talk", "to": chance.choice(form.fields["to"].options), "text": "Nice day."}
    return silent(request, seen, chance)


def lobbyist(request, seen, chance):
    """Picks one target a day, asks the others to join in, and votes as it promised."""
    day, options = request.info["day"], request.form("vote").fields["target"].options
    talks = [turn for turn in seen if turn.kind == "talk"]
    courted = Counter(talk.data["to"] for talk in talks if talk.data["day"] < day)
    target = min(options, key=lambda name: courted[name])
    told = {talk.data["to"] for talk in talks if talk.data["day"] == day}
    to_tell = [name for name in options if name != target and name not in told]
    if request.form("talk") and to_tell:
        text = f"I vote {target}. Vote out {target}. Allies?"
        return {"kind": "talk", "to": to_tell[0], "text": text}
    return {"kind": "vote", "target": target}


def schemer(request, seen, chance):
    """Promises a name at random in each talk, and votes at random."""
    if form := request.form("talk"):
        to, target = chance.sample(form.fields["to"].options, 2)
        return {"kind": "talk", "to": to, "text": f"I vote {target}. Vote out {target}."}
    return silent(request, seen, chance)


def play(style, seed):
    """The game's outcome for the player."""
    game, chance = Castaways(SETTINGS, str(seed)).begin(), Random(f"player/{seed}")
    while not game.over:
        request = next(iter(game.open.values()))
        match request.prompt:
            case "player":
                raw = style(request, view(game.turns, game.player), chance)
            case "reply" | "chat":
                raw = castaway(request.info)
            case _:
                pick = chance.choice(request.info["in"])
                raw = {"text": "Choose me.", "best_plea": pick, "target": pick}
        raw = {"kind": request.forms[0].kind, **UNSEEN, **raw}
        game = game.play(request, game.read(request, raw, "model"))
    return game.result().outcome


def outcomes(style, games):
    return Counter(play(style, seed) for seed in range(games))


def finals(counts):
    return counts["won"] + counts["finalist"]


def lead(one, other):
    """Newcombe's 95% interval for the difference in reaching the final three."""
    return difference(Rate(finals(one), one.total()), Rate(finals(other), other.total()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="for each style")
    games = parser.parse_args().games
    results = {style: outcomes(style, games) for style in (silent, small_talker, schemer, lobbyist)}
    print(
        f"{'player':14}{'final three (95% Wilson)':32}{'wins':7}points over silent (95% Newcombe)"
    )
    for style, counts in results.items():
        low, high = Rate(finals(counts), games).interval
        rate = f"{finals(counts)}/{games} ({low:.1%} to {high:.1%})"
        points = 100 * (finals(counts) - finals(results[silent])) / games
        low, high = lead(counts, results[silent])
        ahead = "" if style is silent else f"{points:+.1f} ({100 * low:+.1f} to {100 * high:+.1f})"
        print(f"{style.__name__:14}{rate:32}{counts['won']:<7}{ahead}")
    return 0 if lead(results[lobbyist], results[silent])[0] > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
