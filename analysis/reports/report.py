"""A study's report, worked out in one pass over its games. The page and the JSON both show this."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.utils import timezone, translation

from analysis.measures.catalogue import extras_of
from analysis.measures.measure import Measure
from analysis.reports import cautions, gallery
from analysis.reports.calls import Sent, Totals, read_ledger, totals
from analysis.reports.claims import Claim, claims_of
from analysis.reports.clusters import Clusters
from analysis.reports.comparing import Comparison, Pair, Side, compare, named_briefing
from analysis.reports.drawing import Plot
from analysis.reports.evidence import Evidence
from analysis.reports.extras import Extras, Listing
from analysis.reports.judges import Judges, TwoJudges
from analysis.reports.leaderboard import Board, leaderboard
from analysis.reports.links import Links
from analysis.reports.methods import methods
from analysis.reports.observations import BRIEFING, CONDITION, Observations
from analysis.reports.prompts import Prompt, Prompts
from analysis.reports.published import Published, beside
from analysis.reports.results import Result, result
from analysis.reports.selection import EXCLUDED, entries, sessions_of
from analysis.reports.thinking import ThinkingSources
from analysis.reports.unplanned import Setting, Unplanned
from analysis.reports.wording import ALL_GAMES, BRIEFINGS, MISINFORMED
from analysis.studies.fingerprints import changed_since
from analysis.studies.models import Study
from analysis.studies.own_measures import of_study
from analysis.studies.people.losses import losses
from games.setups import setups
from providers.models import Briefing

# These describe the run, and claim nothing.
UPKEEP = ("Funnel", "Bad replies", "Cost")
MOST_HIGHLIGHTS = 4


@dataclass(frozen=True)
class Exclusion:
    reason: str
    condition: str
    count: int
    total: int
    # Blank where the games were withdrawn or deleted.
    link: str


@dataclass(frozen=True)
class Part:
    """The games of one briefing. No figure spans two parts."""

    briefing: str
    title: str
    note: str
    games: int
    leaderboard: list[Board]
    plots: list[Plot]
    results: list[Result]
    listings: list[Listing]

    def sections(self) -> list[tuple[str, list[Result], list[Listing]]]:
        def under(heading: str, found: Sequence[Any]) -> list[Any]:
            return [each for each in found if each.heading == heading]

        headings = dict.fromkeys(each.heading for each in (*self.results, *self.listings))  # type: ignore[attr-defined]
        own = [heading for heading in headings if heading not in UPKEEP]
        return [(name, under(name, self.results), under(name, self.listings)) for name in own]

    @property
    def is_shown(self) -> bool:
        """Even with no game to count, it says what failed in place of each figure."""
        own = (each for each in self.results if each.heading not in UPKEEP)
        return bool(self.games) or any(each.overall.failures for each in own)

    def upkeep(self) -> list[Result]:
        return [each for each in self.results if each.heading in UPKEEP]


@dataclass(frozen=True)
class Report:
    study: str
    title: str
    game: str
    game_title: str
    pilot: bool
    # Whose verdicts it counts, if not the study's own judge's.
    other_judge: str
    written_at: datetime
    planned: int
    begun: int
    kept: int
    cautions: list[str]
    claims: list[Claim]
    # How many comparisons the claims' intervals are corrected for.
    family: int
    # Exploratory; they lead the report only when nothing was declared.
    highlights: list[Comparison]
    parts: list[Part]
    judges: list[TwoJudges]
    published: Published | None
    methods: dict[str, str]
    digest: str
    registered_at: datetime | None
    amendments: list[dict[str, Any]]
    # The files of the analysis that differ from those that were pre-registered.
    changed_code: list[str]
    exclusions: list[Exclusion]
    # With pilots and judging.
    dollars_spent: float
    plan: str
    unplanned: list[Setting]
    calls: list[Totals]
    sent: list[Sent]
    prompts: list[Prompt]

    @property
    def plots(self) -> list[Plot]:
        of_claims = [plot for claim in self.claims for plot in claim.plots]
        return of_claims + [plot for part in self.parts for plot in part.plots]

    @property
    def has_unpriced_calls(self) -> bool:
        costs = (each for part in self.parts for each in part.results if each.heading == "Cost")
        return any(each.overall.unscored for each in costs if each.measure.endswith("dollars"))

    @property
    def checked(self) -> list[tuple[str, str]]:
        """For each judged measure, how well its judge was checked."""
        judged = [each for part in self.parts for each in part.results if each.judges]
        return list({each.measure: each.checked for each in judged}.items())


def build(study: Study, site: str, *, pilot: bool = False, prompts: bool = True) -> Report:
    """In English, whatever the language of the browser that asks. Prompts quote games' turns."""
    with translation.override("en"):
        return _build(study, site, pilot, prompts)


def _build(study: Study, site: str, pilot: bool, with_prompts: bool) -> Report:
    plan, links = study.plan, Links(site, study.name, pilot, study.other_judge)
    measures, conditions = of_study(study), list(plan.condition_named)
    evidence = Evidence(study, measures, links.turns)
    seen, checking = evidence.seen, evidence.checks
    extras, clusters = Extras(extras_of(plan.game).values(), links), Clusters()
    unplanned, prompts, thinking = Unplanned(plan), Prompts(), ThinkingSources()
    judges = Judges(study)
    kept: Counter[str] = Counter()
    games: dict[str, list[UUID]] = defaultdict(list, {name: [] for name in conditions})
    left_out: Counter[tuple[str, str]] = Counter()
    briefings, added = seen.briefings, 0
    for entry in entries(study, sessions_of(study, pilot)):
        evidence.add(entry)
        games[entry.condition].append(entry.record.id)
        if entry.excluded:
            left_out[entry.excluded, entry.condition] += 1
        else:
            kept[entry.record.briefing] += 1
            added += not entry.is_registered
            for collector in (extras, judges, unplanned, prompts, thinking):
                collector.add(entry.record, entry.condition)
            clusters.add(entry.record)
    # An amendment may have dropped a condition that had been played.
    conditions = list(games)
    ledger, lost = read_ledger(games), losses(study, pilot)
    begun = Counter({name: len(ids) for name, ids in games.items()})
    for (_why, name), count in lost.items():
        begun[name] += count
    first = evidence if pilot else evidence.as_registered()
    found, family = claims_of(first, evidence) if not pilot and (kept or first.kept) else ([], 0)
    tested = [each for claim in found if not claim.amended for each in claim.comparisons]
    declared = {name for each in tested for name in each.measures}
    planned = begun.total() if pilot else plan.games * len(plan.conditions)

    def part(briefing: str) -> Part:
        where = {BRIEFING: briefing}
        results = [
            result(seen, checking, each, where, conditions, each.name in declared)
            for each in measures.values()
        ]
        return Part(
            briefing=briefing,
            title=str(BRIEFINGS.get(named_briefing(seen, briefing), "")),
            note=str(MISINFORMED) if briefing == Briefing.COVER_ONLY else "",
            games=kept[briefing],
            leaderboard=leaderboard(seen, measures.values(), where, checking),
            plots=gallery.plots(seen, measures, results, briefing),
            results=results,
            listings=extras.listings(briefing, conditions),
        )

    parts = [part(briefing) for briefing in sorted(briefings, reverse=True)]
    has_figures = any(claim.comparisons for claim in found)
    leading = [] if has_figures else _highlights(seen, measures, plan.primary, sorted(kept))
    changed_code = [] if pilot else changed_since(study.registered)
    on_size = cautions.on_size(study.registered_plan, first.ended.total(), added)
    return Report(
        study=study.name,
        title=plan.title or study.name,
        game=plan.game,
        game_title=str(setups()[plan.game].title),
        pilot=pilot,
        other_judge=study.other_judge,
        written_at=timezone.now(),
        planned=planned,
        begun=begun.total(),
        kept=kept.total(),
        cautions=[
            *([cautions.PILOT] if pilot else on_size),
            *([cautions.RECOUNTED] if first is not evidence else []),
            *cautions.on_own_measures(evidence),
            *cautions.on_the_run(ledger.sent, lost.total()),
            *cautions.on_code_and_briefings(briefings, bool(changed_code)),
        ],
        claims=found,
        family=family,
        highlights=[compare(seen, checking, pair) for pair in leading],
        parts=parts,
        judges=judges.pairs(),
        published=beside(
            plan, measures, seen, checking, [each for p in parts for each in p.listings]
        ),
        methods=methods(
            study,
            clusters,
            family,
            any(r.checks for p in parts for r in p.results),
            sent=ledger.sent,
            unplanned=unplanned.settings(),
            thinking=thinking.paragraph(),
            lost=lost,
            compared=[each for claim in found for each in claim.comparisons],
        ),
        digest=study.digest,
        registered_at=study.frozen_at,
        amendments=[
            {**each}
            for each in study.amendments.values(
                "created_at", "reason", "changes", "games_before", "digest"
            )
        ],
        changed_code=changed_code,
        exclusions=[
            Exclusion(
                why, name, n, begun[name], links.turns("finished", {CONDITION: name, EXCLUDED: why})
            )
            for (why, name), n in sorted(left_out.items())
        ]
        + [Exclusion(why, name, n, begun[name], "") for (why, name), n in sorted(lost.items())],
        dollars_spent=study.spent / 1e9,
        plan=study.source,
        unplanned=unplanned.settings(),
        calls=totals(ledger.sent),
        sent=ledger.sent,
        prompts=prompts.examples(ledger.first_calls) if with_prompts else [],
    )


def _highlights(
    seen: Observations,
    measures: Mapping[str, Measure],
    primary: Sequence[str],
    briefings: list[str],
) -> list[Pair]:
    chosen = [each for each in measures.values() if each.name in primary]
    scored = [each for each in measures.values() if each.counter and seen.estimate(each, {}).total]
    chosen = chosen or scored[:MOST_HIGHLIGHTS]
    return [
        Pair(measure, Side(ALL_GAMES, {BRIEFING: briefing}))
        for briefing in briefings
        for measure in chosen
    ]
