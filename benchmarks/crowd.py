"""A real `rogue up` under a crowd, on a stand-in provider with known delays.

python -m benchmarks.crowd {steady,cost,burst,verdict,idle,ceiling} [--help]
"""

import argparse
import asyncio
import json
import random
import re
import sys
from time import perf_counter, process_time

from benchmarks.crowd_players import (
    at_a_bare_relay,
    percentile,
    running_site,
    seated,
    spread,
    straight_from,
    warm_up,
)
from benchmarks.crowd_verdict import verdict

MOST_STEADY_LAG = 0.250
MOST_TIMES_A_RELAY = 2.0
MOST_BURST_SECONDS = 2.0
MOST_IDLE_MEGABYTES = 400
MOST_QUESTIONS = 10
BASELINE_EVERY_SECONDS = 0.25

COUNT_KEPT = """
import json
from games.models import Turn, Verdict
games = {games}
kinds = [Turn.objects.filter(session__in=games, kind=kind) for kind in ("question", "answer")]
print(json.dumps([rows.count() for rows in (*kinds, Verdict.objects.filter(session__in=games))]))
"""


async def steady(site, options):
    """Players ask at random moments, give a verdict, and go on in another game."""
    lag, _, is_all_kept = await _play(site, options.players, options)
    return is_all_kept and lag <= MOST_STEADY_LAG


async def cost(site, options):
    """Processor time a question, beside that of a bare relay under the same load."""
    async with at_a_bare_relay(site.provider, options.players) as (relay, players):
        bare = await _cost_of_asking(players, options, lambda: sum(relay.cpu_times()[:2]))
    async with seated(site, options.players) as players:
        alone = await _cost_of_asking(players, options, lambda: site.processor_seconds)
    _, whole, is_all_kept = await _play(site, options.players, options)
    print(f"Processor time a question, where a bare relay takes {1000 * bare:.1f} ms")
    for name, spent in (("questions alone", alone), ("with verdicts and their calls", whole)):
        print(f"  {name}: {1000 * spent:.1f} ms, or {spent / bare:.2f} times the relay's")
    return is_all_kept and whole / bare <= MOST_TIMES_A_RELAY


async def ceiling(site, options):
    """More and more players, until first text comes too late."""
    most = 0
    for count in range(options.step, options.players + 1, options.step):
        lag, _, is_all_kept = await _play(site, count, options)
        if not is_all_kept or lag > options.within / 1000:
            break
        most = count
    print(f"Most players served within {options.within} ms: {most:,}")
    return most >= options.players


async def burst(site, options):
    """Every player asks at the same instant."""
    baseline = await asyncio.gather(*(straight_from(site.provider) for _ in range(options.players)))
    async with seated(site, options.players) as players:
        before = site.processor_seconds
        asked = await asyncio.gather(*(player.ask() for player in players))
        spent = site.processor_seconds - before
        await asyncio.gather(*(player.decide() for player in players))
    waits = [first_text - sent for _, sent, first_text in asked]
    print(f"{options.players:,} questions at once")
    print(f"  first token, straight from the provider: {spread(baseline)}")
    print(f"  first text, through Rogue:               {spread(waits)}")
    print(f"  server processor time: {1000 * spent / len(asked):.1f} ms a question")
    return _is_all_kept(site, players) and percentile(waits, 95) <= MOST_BURST_SECONDS


async def idle(site, options):
    """Sockets that only stay open, each on a game of its own."""
    empty = site.megabytes
    async with seated(site, options.players) as players:
        before = site.processor_seconds
        await asyncio.sleep(options.seconds)
        share, full = (site.processor_seconds - before) / options.seconds, site.megabytes
        await asyncio.gather(*[await player.socket.ping() for player in players])
    print(f"{len(players):,} idle sockets: {full:.0f} MB, against {empty:.0f} MB with none")
    print(f"  {1000 * (full - empty) / len(players):.0f} kB a socket, and {share:.1%} of a core")
    return full < MOST_IDLE_MEGABYTES


async def _cost_of_asking(players, options, processor_seconds):
    async def ask(player):
        for moment in _moments(chance, options):
            await asyncio.sleep(began + moment - perf_counter())
            await player.ask()

    chance, began, before = random.Random(len(players)), perf_counter(), processor_seconds()
    await asyncio.gather(*map(ask, players))
    return (processor_seconds() - before) / len(players) / options.questions


def _moments(chance, options):
    seconds = options.questions * options.every
    return sorted(chance.uniform(0, seconds) for _ in range(options.questions))


async def _play(site, count, options):
    """The lag of first text at p95, the processor time a question, and whether all was kept."""
    seconds, chance = options.questions * options.every, random.Random(count)
    asked, verdicts, baseline = [], [], []

    async def play(game, next_game):
        """Games end at random, as on a site that has been open a while, and not all together."""
        moments = _moments(chance, options)
        last = chance.choice(moments)
        for moment in moments:
            await asyncio.sleep(began + moment - perf_counter())
            asked.append(await game.ask())
            if moment == last:
                verdicts.append(await game.decide())
                game = next_game

    async def sample_baseline():
        while perf_counter() < began + seconds:
            baseline.append(await straight_from(site.provider))
            await asyncio.sleep(BASELINE_EVERY_SECONDS)

    site.provider.requests.clear()
    at_first = site.processor_seconds
    async with seated(site, 2 * count) as players:
        began, once_seated = perf_counter(), site.processor_seconds
        own = process_time()
        await asyncio.gather(sample_baseline(), *map(play, players[:count], players[count:]))
        spent, own = site.processor_seconds - once_seated, process_time() - own
        players = [player for player in players if player.asked]
        await asyncio.gather(*(player.decide() for player in players[count:]))

    token_at = _first_tokens(site.provider)
    waits = [first_text - sent for _, sent, first_text in asked]
    from_token = [first_text - token_at[text] for text, _, first_text in asked]
    lag = percentile(waits, 95) - percentile(baseline, 50)
    print(f"{count:,} players, each asking every {options.every:g} s on average")
    print(f"  first token, straight from the provider: {spread(baseline)}")
    print(f"  first text, through Rogue:               {spread(waits)}")
    print(f"  first text, from the token's sending:    {spread(from_token)}")
    print(f"  verdict to reveal:                       {spread(verdicts)}")
    print(f"  p95 first text is {1000 * lag:,.0f} ms later than the median first token")
    print(
        f"  server processor time: {1000 * spent / len(asked):.1f} ms a question, verdicts"
        f" included; {1000 * (once_seated - at_first) / count / 2:.1f} ms to seat a player"
    )
    print(f"  the players' and the provider's own: {1000 * own / len(asked):.1f} ms a question")
    return lag, spent / len(asked), _is_all_kept(site, players)


def _first_tokens(provider):
    """When the reply to each question began. A prompt holds the earlier questions too."""
    moments = {}
    for request in provider.requests:
        for question in re.findall(r"Did you see \w+ come in .*?\?", request.prompt):
            moments.setdefault(question, request.first_token_at)
    return moments


def _is_all_kept(site, players):
    kept = json.loads(site.shell(COUNT_KEPT.format(games=[each.game_id for each in players])))
    asked = sum(player.asked for player in players)
    print(
        f"  in the database: {kept[0]:,} questions and {kept[1]:,} answers of {asked:,},"
        f" {kept[2]:,} verdicts of {len(players):,}"
    )
    return kept == [asked, asked, len(players)]


def _options():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    loads = parser.add_subparsers(required=True)

    def add(load, **defaults):
        command = loads.add_parser(load.__name__, help=load.__doc__, description=load.__doc__)
        command.set_defaults(load=load)
        command.add_argument("--database", help="an empty PostgreSQL database's URL")
        command.add_argument("--processes", type=int, default=1, help="that share the players")
        for name, (default, meaning) in defaults.items():
            shape = {"nargs": "+"} if isinstance(default, list) else {}
            explained = f"{meaning} (default: {default})"
            command.add_argument(f"--{name}", type=int, default=default, help=explained, **shape)

    pace = {"questions": (6, "for each player"), "every": (10, "mean seconds between them")}
    add(steady, players=(200, "how many"), **pace)
    add(cost, players=(150, "how many"), **pace)
    add(burst, players=(200, "how many"))
    add(verdict, stored=([10_000, 100_000], "games"), verdicts=(30, "timed at each size"))
    add(idle, players=(2000, "how many"), seconds=(30, "how long they stay"))
    search = {"step": (100, "players added each round"), "within": (100, "milliseconds at p95")}
    add(ceiling, players=(1000, "where to stop"), **search, **pace)
    options = parser.parse_args()
    if getattr(options, "questions", 0) > MOST_QUESTIONS:
        parser.error(f"the case allows {MOST_QUESTIONS} questions")
    return options


def main():
    options = _options()

    async def run(site):
        await warm_up(site)
        return await options.load(site, options)

    with running_site(options.database, options.processes) as site:
        is_met = asyncio.run(run(site))
    print(f"Target {'met' if is_met else 'MISSED'}.")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
