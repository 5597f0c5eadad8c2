"""What a study will take, found by playing each condition through once with filler for replies."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from analysis.judges.judging import calls_to_expect
from analysis.statistics.clusters import allowance
from analysis.statistics.comparisons import corrected_level
from analysis.statistics.power import smallest_detectable_difference, smallest_detectable_effect
from analysis.studies.checking import cautions
from analysis.studies.comparison_count import comparisons
from analysis.studies.dealing import Table, cases_dealt, lay_out
from analysis.studies.design import Design, Place
from analysis.studies.detectable import detectable
from analysis.studies.dry_run import FULLNESS, moments
from analysis.studies.edit_checks import diffs
from analysis.studies.own_measures import items_to_expect
from analysis.studies.people.forecast_text import people_lines, rehearsals
from analysis.studies.spending import dollars
from games import thinking
from games.prompts import prompt_for
from games.rules.game import Game
from games.rules.requests import Request
from providers import switches
from providers.apis.base import SOME_ROOM
from providers.models import LanguageModel
from providers.models.catalogue import ASSUMED_PRICES
from providers.request import estimate_prompt

JUDGE_PROMPT_TOKENS, JUDGE_REPLY_TOKENS = 1200, 150
# With more conditions than this, the rest are taken to be like them.
MOST_REHEARSED = 12


@dataclass
class Use:
    calls: float = 0
    prompt_tokens: float = 0
    reply_tokens: float = 0


@dataclass
class Forecast:
    design: Design
    games_each: int
    is_pilot: bool = False
    uses: dict[LanguageModel, Use] = field(default_factory=dict)

    @classmethod
    def of(cls, design: Design, pilot: int = 0) -> "Forecast":
        plan = design.plan
        forecast = cls(design, pilot or plan.games, bool(pilot))
        sample = Random(0).sample(plan.conditions, min(len(plan.conditions), MOST_REHEARSED))
        games = forecast.games_each * len(plan.conditions) / len(sample)
        for condition in sample:
            for first, share in rehearsals(plan, forecast.games_each, bool(pilot)).items():
                table = lay_out(design, Place(condition.name, first, plan.series, bool(pilot)))
                forecast._add_game(table, games * share)
            if design.judge and design.rubric_pins:
                shipped = [each.slug for each in design.rubric_rows if not each.game]
                items = calls_to_expect(plan.game, table.game.settings, shipped)
                items += items_to_expect(design, table)
                forecast._add(design.judge, games * items, JUDGE_PROMPT_TOKENS, JUDGE_REPLY_TOKENS)
        return forecast

    @property
    def calls(self) -> int:
        return round(sum(use.calls for use in self.uses.values()))

    def cost_of(self, model: LanguageModel) -> float:
        use = self.uses[model]
        return float(model.counted_cost(round(use.prompt_tokens), round(use.reply_tokens)))

    def rows(self) -> list[tuple[str, list[str]]]:
        """Headings, each with its lines."""
        plan, design = self.design.plan, self.design
        games = f"{self.games_each * len(plan.conditions):,}: {self.games_each:,} a condition"
        cases = sorted({v.scenario.slug for found in design.cases.values() for v in found})
        cases += [] if all(design.cases.values()) else ["one generated for each deal"]
        seats = zip(design.kinds, design.pools, strict=True)
        rows = {
            "Game": [plan.game],
            "Conditions": list(plan.condition_named),
            "Games": [games + (f", in series of {plan.series}" if plan.series > 1 else "")],
            "Cases": [", ".join(cases)] if cases else [],
            "Clusters": [self._clusters_line()],
            "People": list(people_lines(plan, self.games_each, self.is_pilot)),
            "Seats": [f"{kind}: {', '.join(map(str, pool))}" for kind, pool in seats],
            "Files": [", ".join(design.files.used)] if design.files.used else [],
            "Edits": list(diffs(design)),
            "Judge": [
                f"{design.judge}: {', '.join(design.rubric_pins)}" if design.judge else "none"
            ],
            "Primary": [", ".join(plan.primary)] if plan.primary else [],
            "Calls": [self._use_line(model) for model in self.uses],
            "Cost": list(self._cost_lines()),
            "Budget": list(self._budget_lines()),
            "Detects": list(self._power_lines()),
            "Note": list(cautions(design)),
        }
        return [(heading, lines) for heading, lines in rows.items() if lines]

    def _add(self, model: LanguageModel, calls: float, prompt: float, reply: float) -> None:
        use = self.uses.setdefault(model, Use())
        use.calls += calls
        use.prompt_tokens += calls * prompt
        use.reply_tokens += calls * reply

    def _add_game(self, table: Table, games: float) -> None:
        for game, request in moments(table):
            if request and request.seat not in table.people:
                self._add_call(table, game, request, games)

    def _add_call(self, table: Table, game: Game, request: Request, games: float) -> None:
        model = table.models[request.seat]
        messages = prompt_for(
            game, request, context_tokens=model.context_tokens, small=model.is_small
        )
        # Over the study, every model of a pool sits in this seat.
        pool = Counter(table.pools.get(request.seat, [model]))
        for sitter, share in pool.items():
            room = {True: max(sitter.reasoning_tokens, SOME_ROOM), None: sitter.reasoning_tokens}
            reply = FULLNESS * (request.max_tokens + room.get(thinking.switch(request, sitter), 0))
            self._add(sitter, games * share / pool.total(), estimate_prompt(messages), reply)

    def _use_line(self, model: LanguageModel) -> str:
        use = self.uses[model]
        sent, back = (_roughly(count) for count in (use.prompt_tokens, use.reply_tokens))
        return f"{model}: about {round(use.calls):,}, with {sent} tokens in and {back} out"

    @property
    def _cost(self) -> float:
        return sum(map(self.cost_of, self.uses))

    def _cost_lines(self) -> Iterator[str]:
        yield f"roughly {dollars(self._cost)}" if self._cost else "nothing"
        for model in self.uses:
            if model.has_assumed_prices:
                yield f"{model} counts at {ASSUMED_PRICES}, until its prices are entered"

    def _budget_lines(self) -> Iterator[str]:
        """RogueAI has a setting of the same name, so each is said with its unit."""
        plan, caps = self.design.plan, switches.read()
        if plan.budget is not None:
            early = "early, " if self._cost > plan.budget else ""
            yield f"it stops {early}at {dollars(plan.budget)}"
        elif not all(model.is_free for model in self.uses):
            limits = [] if caps.daily_dollars is None else [dollars(float(caps.daily_dollars))]
            limits += [] if caps.daily_tokens is None else [f"{caps.daily_tokens:,} tokens"]
            cap = f"it pauses at the site's daily cap of {' or '.join(limits)}"
            yield f"none, so {cap}" if limits else "none, and the site has no daily cap to stop it"
        chosen = map(plan.settings_in, plan.conditions)
        if questions := dict.fromkeys(str(each["budget"]) for each in chosen if "budget" in each):
            yield f"the game's budget = {' or '.join(questions)} counts questions, not dollars"
            if plan.budget is None:
                yield "for dollars, put a budget above the plan's first [table]"

    @cached_property
    def _independent(self) -> tuple[int, str]:
        """How many clusters a condition has, and of what."""
        series = self.design.plan.series
        if 1 < (cases := cases_dealt(self.design, self.games_each)) < self.games_each:
            return cases, "case"
        return -(-self.games_each // series), "series" if series > 1 else "deal"

    def _clusters_line(self) -> str:
        count, unit = self._independent
        line = f"{count:,} independent {unit}{'s' * (count > 1 and unit != 'series')}"
        return line + (" a condition" if len(self.design.plan.conditions) > 1 else "")

    def _power_lines(self) -> Iterator[str]:
        plan, family = self.design.plan, comparisons(self.design)
        independent, unit = self._independent
        gap = smallest_detectable_difference(independent, family)
        if gap < 0.995:
            yield f"a gap of {gap * 100:.0f} points between two rates"
        else:
            yield "no gap between two rates, however wide"
        if independent > 1:
            if _compares_means(self.design):
                effect = smallest_detectable_effect(independent, family)
                yield f"a gap of {effect:.2g} standard deviations between two means"
            if any(each.trend and each.is_plain for each in plan.hypotheses):
                effect = smallest_detectable_effect(independent, family, groups=1)
                yield f"a trend of {effect:.2g} standard deviations of the series' slopes"
            yield from detectable(self.design, independent, family, of_cases=unit == "case")
        declared = f"{family or 'no'} declared comparison{'s' * (family != 1)}"
        yield f"(4 times in 5, with one observation a {unit} and {declared})"
        if 1 < independent < self.games_each:
            worth = int(self.games_each * allowance(corrected_level(family), independent - 1))
            if (least := smallest_detectable_difference(worth, family)) < min(gap, 0.995):
                yield f"at best, if the {unit} makes no difference, {least * 100:.0f} points"


def _compares_means(design: Design) -> bool:
    plan, measures = design.plan, design.measures
    paired = [each.measure for each in plan.hypotheses if each.pair and each.is_plain]
    return any(measures[name].kind == "mean" for name in (*paired, *plan.primary_alone))


def _roughly(count: float) -> str:
    return f"{int(float(f'{count:.2g}')):,}"
