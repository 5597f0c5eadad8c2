"""What a playtest's figures mean for the case, in a curator's words."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from analysis.measures.per_game.interrogation import CHANCE
from analysis.playtests.report import Figure, Figures, PlaytestReport
from analysis.statistics.rates import Rate, difference
from games.rules.interrogation.seats import AGENTS

# What a fair case needs must happen in more than this share of games, and a slip in less.
MOSTLY = 0.5
TOO_OFTEN = 0.25
LEAST_FOR_PRAISE = 5
# The least gap between the roles, for an answer, that we suppose a player to notice.
NOTICEABLE = {"words": 1.5, "hedges": 0.25, "counter_questions": 0.25, "offers_of_help": 0.25}


class Level(Enum):
    FAULT = "Fault"
    ADVICE = "Advice"
    UNCLEAR = "Unclear"
    GOOD = "Good"


@dataclass(frozen=True)
class Finding:
    level: Level
    message: str


def findings(report: PlaytestReport) -> list[Finding]:
    """The gravest first."""
    found = [*_breakdowns(report)]
    if report.played:
        for judge in (_evidence, _detective, _covers, _slips, tells, _repeats):
            found += judge(report)
    return sorted(found, key=lambda finding: list(Level).index(finding.level))


def tells(figures: Figures, regression: Figure | None = None) -> Iterator[Finding]:
    words, fitted = figures.fewer_words.rate, (regression or figures.regression).rate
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
    elif figures.manner and len(figures.played) >= LEAST_FOR_PRAISE:
        yield Finding(Level.GOOD, "In these games, the two agents talked alike.")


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
        "above": Finding(Level.GOOD, f"The evidence reaches the table: {told}"),
        "unclear": Finding(Level.UNCLEAR, f"It takes more games to judge the evidence: {told}"),
        "below": Finding(Level.FAULT, f"A player mostly has to guess: {told}"),
    }[rate.interval.against(MOSTLY)]


def _detective(report: PlaytestReport) -> Iterator[Finding]:
    rate = report.caught.rate
    right = f"The interrogator was right in {_games(rate)}"
    standing = rate.interval.against(CHANCE)
    if standing == "above":
        yield Finding(Level.GOOD, f"{right}, which is better than guessing.")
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
        listed = ", ".join(f"{cause}: {count}" for cause, count in causes.most_common())
        yield Finding(
            Level.ADVICE,
            f"{causes.total()} of {len(report.games)} games broke off before a verdict ({listed}) "
            "and are left out. Ask whoever runs the site to check the model.",
        )
    if (failed := report.failed.rate).count:
        message = f"{failed.count} of the agents' {failed.total} replies failed. The games say why."
        yield Finding(Level.ADVICE, message)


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
