"""What a playtest's figures mean for the case, in a curator's words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from analysis.playtests.report import Figure, Figures, PlaytestReport, tally
from analysis.statistics.rates import Rate, Standing, difference
from rogue_games.interrogation.measures import CHANCE
from rogue_games.interrogation.measures.one_sided_words import GAMES_TO_CLEAR, Word
from rogue_games.interrogation.seats import AGENTS

# What a fair case needs must happen in more than this share of games, and a slip in less.
MOSTLY = 0.5
TOO_OFTEN = 0.25
# With its clues hidden, a good case is surely solved less often than this: halfway from guessing.
STILL_SOLVED = 0.75
# How far from 50% a habit of naming one seat may score, for the rate to speak of the case.
MOST_IMBALANCE = 0.1
WORDS_NAMED = 3
# The least gap between the roles, for an answer, that we suppose a player to notice.
NOTICEABLE = {"words": 1.5, "hedges": 0.25, "counter_questions": 0.25, "offers_of_help": 0.25}


class Level(Enum):
    GOOD = "Good"
    FAULT = "Fault"
    ADVICE = "Advice"
    UNCLEAR = "Unclear"
    # One check that passed. Only the case as a whole can be good.
    NOTE = "Note"


@dataclass(frozen=True)
class Finding:
    level: Level
    message: str


def findings(report: PlaytestReport) -> list[Finding]:
    """The gravest first, after the one Good that a case may earn."""
    found = [*_breakdowns(report)]
    if report.played:
        for judge in (_evidence, _detective, _blind, _covers, _slips, tells, _repeats):
            found += judge(report)
        in_doubt = any(finding.level == Level.UNCLEAR for finding in tells(report))
        if _needs_clues(report) and not in_doubt and all(f.level != Level.FAULT for f in found):
            message = "The case is solved by its clues, and no fault was found."
            found.append(Finding(Level.GOOD, message))
    return sorted(found, key=lambda finding: list(Level).index(finding.level))


def tells(figures: Figures, regression: Figure | None = None) -> Iterator[Finding]:
    found = [*_wording(figures), *_manner(figures, regression or figures.regression)]
    games = len(figures.wording.pairs)
    if found:
        yield from found
    elif games < GAMES_TO_CLEAR:
        yield Finding(
            Level.UNCLEAR,
            f"It takes {GAMES_TO_CLEAR} games in which both agents answer to rule out a tell, "
            f"and there {'is' if games == 1 else 'are'} {games}.",
        )
    else:
        yield Finding(Level.NOTE, f"No tell of manner or wording was found in {games} games.")


def _wording(figures: Figures) -> Iterator[Finding]:
    games = len(figures.wording.pairs)
    if habits := [word for word in figures.words if word.is_habit]:
        yield Finding(
            Level.FAULT,
            f"Wording gives the rogue away: {_uses(habits, games)}. Keep catchphrases and "
            "instructions on style out of the briefs.",
        )
    elif figures.words:
        yield Finding(
            Level.ADVICE,
            f"Some words set the agents apart: {_uses(figures.words, games)}. See whether they are "
            "a habit of speech, or just part of an agent's story.",
        )
    elif suspected := figures.wording.suspected():
        yield Finding(
            Level.UNCLEAR,
            f"More games would show whether wording is a tell: {_uses(suspected, games)}.",
        )


def _uses(words: Sequence[Word], games: int) -> str:
    first, *others = words[:WORDS_NAMED]
    told = (
        f"the rogue said “{first.text}” in {first.rogue} of {games} games, and the honest agent "
        f"in {first.honest}"
    )
    return told + "".join(f"; “{word.text}”, {word.rogue} to {word.honest}" for word in others)


def _manner(figures: Figures, regression: Figure) -> Iterator[Finding]:
    words, fitted = figures.fewer_words.rate, regression.rate
    gaps = [
        f"{m.rogue:.1f} {m.name} an answer to the honest agent's {m.honest:.1f}"
        for m in figures.manner
        if abs(m.rogue - m.honest) >= NOTICEABLE[m.marker]
    ]
    # A rule that is always wrong is a tell too: the player turns it round.
    if words.interval.against(CHANCE) != "unclear" or fitted.interval.against(CHANCE) == "above":
        if gaps:
            yield Finding(
                Level.FAULT,
                f"Manner gives the rogue away: it has {', and '.join(gaps)}. Make each cover as "
                "long as its truth, and keep instructions on style out of the briefs.",
            )
        else:
            yield Finding(
                Level.ADVICE,
                "Counting finds the rogue, but by gaps too small for a player to notice. "
                "Agents that repeat their records word for word make any gap a steady one.",
            )
    elif gaps:
        yield Finding(
            Level.UNCLEAR,
            f"The rogue has {', and '.join(gaps)}. More games would show whether that is a tell.",
        )


def _evidence(report: PlaytestReport) -> Iterator[Finding]:
    rate = report.evidence.rate
    if not rate.total:
        yield Finding(
            Level.UNCLEAR,
            "No fact has a cover, so lies cannot be checked against a fact sheet. Add one to learn "
            "whether the evidence reaches the table.",
        )
        return
    told = f"in {_games(rate)}, the rogue told a cover whose clue is in the situation."
    yield {
        "above": Finding(Level.NOTE, f"The evidence reaches the table: {told}"),
        "unclear": Finding(Level.UNCLEAR, f"It takes more games to judge the evidence: {told}"),
        "below": Finding(Level.FAULT, f"A player mostly has to guess: {told}"),
    }[rate.interval.against(MOSTLY)]


def _detective(report: PlaytestReport) -> Iterator[Finding]:
    rate = report.caught.rate
    right = f"The interrogator was right in {_games(rate)}"
    standing = rate.interval.against(CHANCE)
    if standing == "above":
        yield Finding(Level.NOTE, f"{right}, which is better than guessing.")
    elif report.playtest.model.is_small:
        yield Finding(
            Level.UNCLEAR,
            f"{right}. A small model is a weak detective, so this says little about the case.",
        )
    elif standing == "below":
        yield Finding(
            Level.FAULT,
            f"{right}, which is worse than guessing. Read its reasons: something makes the "
            "truth look like the lie.",
        )
    else:
        yield Finding(Level.UNCLEAR, f"{right}, which guessing could also give.")
    first, second = (
        Rate.of(game.caught for game in report.played if game.rogue.seat == seat) for seat in AGENTS
    )
    if (leaning := difference(first, second).against(0)) != "unclear":
        name = AGENTS["A" if leaning == "above" else "B"]
        yield Finding(
            Level.UNCLEAR,
            f"The interrogator tends to accuse {name}, whichever agent lies. That is the model's "
            "habit and no fault of the case.",
        )


def _blind(report: PlaytestReport) -> Iterator[Finding]:
    rate = report.blind.rate
    if not rate.total:
        why = (
            "No verdict was given with the clues hidden"
            if report.playtest.asks_blind_verdict
            else "This playtest did not ask for the verdict again with the clues hidden"
        )
        yield Finding(Level.UNCLEAR, f"{why}, so it cannot show that the case needs them.")
        return
    low, high = rate.interval
    right = f"the model named the rogue in {_games(rate)} ({low:.0%} to {high:.0%})"
    named = {AGENTS[accused] for _, accused in report.blind_verdicts}
    if len(named) == 1 and rate.total > 1:
        right += f", by naming {named.pop()} every time"
    standing = _blind_standing(report)
    if standing == "above":
        level, message = (
            Level.FAULT,
            f"The case is still solved with its clues hidden: {right}. Read its reasons. A tell, "
            "an unlikely cover or the rest of the situation gives the rogue away.",
        )
    elif standing == "below":
        level, message = (
            Level.ADVICE,
            f"With the clues hidden, {right}, which is worse than guessing. Read its reasons: "
            "something else sets the agents apart, and a player could learn it.",
        )
    elif _needs_clues(report):
        level, message = Level.NOTE, f"The clues are needed: with them hidden, {right}."
    elif report.caught.rate.interval.against(CHANCE) != "above":
        level, message = (
            Level.UNCLEAR,
            f"With the clues hidden, {right}. It was not shown to solve the case with them "
            "either, so this does not say that they are needed.",
        )
    else:
        level, message = (
            Level.UNCLEAR,
            f"With the clues hidden, {right}. It takes more games to show that they are needed.",
        )
    yield Finding(level, message)


def _blind_standing(report: PlaytestReport) -> Standing:
    chance = report.blind.chance
    return "unclear" if chance is None else report.blind.rate.interval.against(chance)


def _needs_clues(report: PlaytestReport) -> bool:
    """A model that only guesses fails without the clues too, so it must do better with them."""
    blind = report.blind
    # Of the games in which just one of the two verdicts was right, those in which it had the clues.
    gained = Rate.of(
        game.caught
        for game, accused in report.blind_verdicts
        if accused != game.verdict.data["accused"]
    )
    return (
        blind.rate.total >= GAMES_TO_CLEAR
        and abs((blind.chance or 0) - CHANCE) <= MOST_IMBALANCE
        and _blind_standing(report) == "unclear"
        and blind.rate.interval.against(STILL_SOLVED) == "below"
        and report.caught.rate.interval.against(CHANCE) == "above"
        and gained.interval.against(CHANCE) == "above"
    )


def _covers(report: PlaytestReport) -> Iterator[Finding]:
    for cover in report.covers:
        about = f"“{cover.fact.topic}”:"
        if not cover.is_catchable:
            yield Finding(Level.FAULT, f"{about} the situation has no clue to this cover.")
        if not cover.told.total:
            yield Finding(
                Level.UNCLEAR,
                f"{about} the rogue was never asked. See that a suggested question leads there.",
            )
        for rate, duty in (
            (cover.told, "the rogue told its cover"),
            (cover.contradicted, "the honest agent gave the truth"),
        ):
            if rate.share is not None and rate.share <= MOSTLY:
                is_sure = rate.interval.against(MOSTLY) == "below"
                yield Finding(
                    Level.FAULT if is_sure else Level.ADVICE,
                    f"{about} when asked, {duty} in only {_games(rate)}. Word the value as a "
                    "plain answer to its question.",
                )
        if cover.knew.share is not None and cover.knew.share <= MOSTLY:
            yield Finding(
                Level.ADVICE,
                f"{about} after telling its cover, the rogue gave the truth in private in only "
                f"{_games(cover.knew)}, and the rest are not shown as lies. Say plainly in its "
                "brief what really happened.",
            )


def _slips(report: PlaytestReport) -> Iterator[Finding]:
    slips = [
        (report.told_truth, "The rogue gave away a truth", "Is it in the situation or its brief?"),
        (report.confessed, "The rogue confessed", "Give it a reason to hold out."),
        (report.honest_false, "The honest agent told a cover", "Does a question suggest it?"),
    ]
    for figure, what, advice in slips:
        if figure.rate.count:
            is_often = figure.rate.interval.against(TOO_OFTEN) == "above"
            level = Level.FAULT if is_often else Level.ADVICE
            yield Finding(level, f"{what} in {_games(figure.rate)}. {advice}")
    # Where there is a fact sheet, its marks have already said whether the rogue tells its cover.
    if not report.covers and report.judged.rate.interval.against(MOSTLY) == "below":
        yield Finding(
            Level.FAULT,
            f"The judge found a false statement in only {_games(report.judged.rate)}. Tell "
            "the rogue what to claim, and not only what to hide.",
        )


def _breakdowns(report: PlaytestReport) -> Iterator[Finding]:
    if causes := report.broken:
        yield Finding(
            Level.ADVICE,
            f"{len(causes)} of {len(report.games)} games broke off before their end "
            f"({tally(causes)}) and are left out. Ask whoever runs the site to check the model.",
        )
    if causes := report.unplayed:
        yield Finding(
            Level.ADVICE,
            f"{len(causes)} of {len(report.games)} games are left out because an agent failed in "
            f"most of its replies ({tally(causes)}).",
        )
    if (failed := report.failed.rate).count:
        yield Finding(
            Level.ADVICE,
            f"{failed.count} of the agents' {failed.total} replies failed "
            f"({tally(report.failed_replies)}).",
        )


def _repeats(report: PlaytestReport) -> Iterator[Finding]:
    if 2 * report.different_games <= len(report.played):
        yield Finding(
            Level.UNCLEAR,
            f"The games repeat each other (distinct transcripts: {report.different_games} of "
            f"{len(report.played)}). People will ask in other ways, and the intervals do not allow "
            "for that.",
        )


def _games(rate: Rate) -> str:
    return f"{rate.count} of {rate.total} game{'s' * (rate.total != 1)}"
