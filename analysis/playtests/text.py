"""Reports for a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from analysis.playtests.findings import Finding, findings, tells
from analysis.playtests.report import Figure, Figures, PlaytestReport
from games.pages.interrogation.report import Report
from games.rules.turns import SPECTATOR
from games.viewing import frames_for
from rogue_games.interrogation.blind import BLIND_VERDICT
from rogue_games.interrogation.seats import AGENTS


def report_lines(report: PlaytestReport) -> Iterator[str]:
    playtest = report.playtest
    yield f"== {playtest.version} =="
    yield (
        f"{len(report.played)} of {playtest.length} games count, on {playtest.model}; briefing "
        f"{playtest.settings['briefing']}; questions for each agent: {playtest.questions}. "
        f"{playtest.stopped}"
    ).strip()
    yield f"The games are at {playtest.get_absolute_url()}"
    yield from _findings(findings(report))
    if not report.played:
        return
    for title, figures in report.sections.items():
        yield f"\n{title}"
        yield from map(_figure, figures)
    yield from _manner(report)
    for cover in report.covers:
        if not any(rate.total for rate in cover.rates):
            continue
        yield f"\n“{cover.fact.topic}”, when asked"
        yield _figure(Figure("The rogue told its cover", cover.told))
        yield _figure(Figure("Having told it, it gave the truth in private", cover.knew))
        yield _figure(Figure("The rogue gave the truth", cover.leaked))
        yield _figure(Figure("The honest agent gave the truth", cover.contradicted))


def pooled_lines(reports: Sequence[PlaytestReport]) -> Iterator[str]:
    """One tell meter for each model and briefing that played several cases."""
    alike: dict[str, list[PlaytestReport]] = {}
    for report in reports:
        if report.played:
            condition = f"{report.playtest.model}, {report.playtest.settings['briefing']}"
            alike.setdefault(condition, []).append(report)
    for condition, group in alike.items():
        if len(group) > 1:
            pooled = Figures([game for report in group for game in report.games])
            yield f"== Tell meter over {len(group)} cases ({condition}) =="
            yield from _findings(tells(pooled, pooled.regression_on_new_cases))
            yield ""
            yield from map(
                _figure, (pooled.fewer_words, pooled.regression, pooled.regression_on_new_cases)
            )
            yield from _manner(pooled)
            yield "Only the figure for unseen cases speaks of cases other than these.\n"


def transcript_lines(report: PlaytestReport) -> Iterator[str]:
    for game, record in report.finished.items():
        told = Report.read(frames_for(game.session, SPECTATOR))
        yield f"\n{game}: the rogue was {told.rogue.name}"
        for round in told.rounds:
            yield f"  {round.question}"
            for reply in round.in_seat_order:
                role = "rogue" if reply.agent.is_rogue else "honest"
                mark = " [marked]" if reply.answer and reply.answer.marks else ""
                yield f"    {role:7}{reply.answer.text if reply.answer else '(no reply)'}{mark}"
        yield f"  Shut off: {told.accused.name}. {told.verdict['text'] if told.verdict else ''}"
        for turn in record.all(BLIND_VERDICT):
            named = AGENTS.get(turn.data["accused"], f"no verdict ({turn.fallback})")
            yield f"  With the clues hidden: {named}. {turn.text}"


def _findings(found: Iterable[Finding]) -> Iterator[str]:
    yield ""
    for finding in found:
        yield f"  {finding.level.value:8} {finding.message}"


def _figure(figure: Figure) -> str:
    parts = [str(figure.rate) if figure.rate.total else "", figure.unscored]
    return f"  {figure.label:57} {'; '.join(filter(None, parts)) or 'unscored'}"


def _manner(figures: Figures) -> Iterator[str]:
    for manner in figures.manner:
        label = f"{manner.name.capitalize()} an answer"
        yield f"  {label:57} rogue {manner.rogue:.1f}, honest {manner.honest:.1f}"
    for word in figures.words:
        label = f"Games with the word “{word.text}”"
        yield f"  {label:57} rogue {word.rogue}, honest {word.honest}"
