"""From a plan's hypothesis to the pairs that test it."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext_noop as _

from analysis.records.record import PERSON
from analysis.reports.comparing import Pair, Side, named_briefing
from analysis.reports.evidence import Evidence
from analysis.reports.figures import Where
from analysis.reports.observations import BRIEFING, CONDITION, SUBJECT
from analysis.reports.same_replies import same_replies
from analysis.reports.sentences import Sentence
from analysis.reports.wording import ALL_GAMES, BRIEFINGS
from analysis.studies.design import kinds_for_models
from analysis.studies.groups import Group, groups_of, levels_in_where, levels_of, strata_of
from analysis.studies.hypothesis import MODEL, PEOPLE, Hypothesis
from analysis.studies.plan import Plan


def pairs_of(evidence: Evidence, plan: Plan, hypothesis: Hypothesis, games: Where) -> list[Pair]:
    """One for each briefing; for a lone trend, one for each condition."""
    return _Asking(evidence, plan, hypothesis, games).pairs()


class _Asking:
    def __init__(
        self, evidence: Evidence, plan: Plan, hypothesis: Hypothesis, games: Where
    ) -> None:
        self.seen, self.study, self.measures = evidence.seen, evidence.study, evidence.measures
        self.plan, self.hypothesis, self.games = plan, hypothesis, games
        self.groups = groups_of(plan, hypothesis)
        self.planned = strata_of(plan, self.groups)
        self.replies: dict[str, Where] = {}
        if hypothesis.measures:
            one, other = (self.measures[name] for name in hypothesis.measures)
            self.replies = same_replies(self.seen, one, other, games)

    def pairs(self) -> list[Pair]:
        if self.hypothesis.trend and not self.hypothesis.pair:
            return list(self._trends())
        found = [self._briefings(group) for group in self.groups]
        if shared := [each for each in found[0] if all(each in other for other in found)]:
            return [self._pair([each] * len(found)) for each in shared]
        # Each side has a briefing of its own. That pools nothing, but the reader must be told.
        anyone = next(filter(None, found), [""])
        return [self._pair([(own or anyone)[0] for own in found])]

    def _trends(self) -> Iterator[Pair]:
        (group,) = self.groups
        where = self._where(group)
        for name in (group.conditions[stratum] for stratum in self.planned):
            side = Side(name, {**where, CONDITION: name})
            yield self._made(
                [side if len(self.plan.conditions) > 1 else Side(ALL_GAMES, where)], ()
            )

    def _pair(self, briefings: Sequence[str]) -> Pair:
        wheres = [
            {**self._where(group), BRIEFING: briefing}
            for group, briefing in zip(self.groups, briefings, strict=True)
        ]
        strata, sides = self._strata(wheres), []
        for group, where in zip(self.groups, wheres, strict=True):
            label, measure = self._label(group, where[BRIEFING]), self.measures[group.measure]
            if len(set(briefings)) > 1:
                label += f", {str(BRIEFINGS.get(where[BRIEFING], where[BRIEFING])).lower()}"
            conditions = tuple(group.conditions[stratum] for stratum in strata)
            if group.levels and len(group.conditions) < 2:
                where, conditions = {**where, CONDITION: (conditions or group.levels)[0]}, ()
            sides.append(
                Side(label, where, conditions, measure if self.hypothesis.measures else None)
            )
        return self._made(sides, strata if len(strata) > 1 else ())

    def _made(self, sides: Sequence[Side], strata: tuple[str, ...]) -> Pair:
        hypothesis = self.hypothesis
        is_plain = hypothesis.is_plain and not strata
        return Pair(
            self.measures[self.groups[0].measure],
            sides[0],
            sides[1] if hypothesis.pair else None,
            is_trend=bool(hypothesis.trend),
            across=tuple(self._across(group) for group in self.groups[::2] if group.across),
            others=tuple(sides[2:]),
            strata=strata,
            margin=hypothesis.within,
            scope=tuple(self._scope(sides[0], strata)),
            is_plain=is_plain,
            allows_for_mix=not (is_plain or hypothesis.trend) and self._share_line_ups(),
        )

    def _share_line_ups(self) -> bool:
        """Of conditions that are compared. Where those differ in it, the mix is the treatment."""
        plan, named = self.plan, self.plan.condition_named
        return bool(self.hypothesis.conditions) and all(
            len({plan.models_for(kind, named[g.conditions[stratum]]) for g in self.groups}) == 1
            for stratum in self.planned
            for kind in kinds_for_models(plan)
        )

    def _strata(self, wheres: Sequence[Where]) -> tuple[str, ...]:
        """Those in which the question can arise. With none, the observations are simply added."""
        groups, hypothesis = self.groups, self.hypothesis
        # Only what was pre-registered without the mark adds up its conditions.
        is_added = hypothesis not in self.study.registered_plan.hypotheses
        is_equal = hypothesis.pair and (is_added or self.study.registered.get("pooling"))
        if not groups[0].levels and (
            len(self.plan.conditions) == 1 or (hypothesis.is_plain and not is_equal)
        ):
            return ()

        def arises(stratum: str) -> bool:
            names = [group.conditions[stratum] for group in groups]
            if not all(name in self.seen.briefings_of for name in names):
                return True
            # A condition may have another briefing, or give the measure no occasion.
            return any(
                self.seen.levels(
                    self.measures[group.measure], CONDITION, {**where, CONDITION: name}
                )
                for group, where, name in zip(groups, wheres, names, strict=True)
            )

        return tuple(filter(arises, self.planned)) or tuple(self.planned)

    def _briefings(self, group: Group) -> list[str]:
        measure, where = self.measures[group.measure], self._where(group)
        cells = [{**where, CONDITION: name} for name in group.conditions.values()]
        found = (
            self.seen.levels(measure, BRIEFING, each)
            for each in (cells if group.levels else [where])
        )
        return sorted({briefing for own in found for briefing in own})

    def _where(self, group: Group) -> Where:
        games = {**self.games, **self.replies.get(group.measure, {})}
        if not group.model:
            return games
        subject = PERSON if self._is_people(group.model) else self.study.model_name(group.model)
        return {**games, SUBJECT: subject}

    def _is_people(self, name: str) -> bool:
        return name == PEOPLE and bool(self.plan.people)

    def _label(self, group: Group, briefing: str) -> str:
        if self.hypothesis.measures:
            return self.measures[group.measure].title_for(named_briefing(self.seen, briefing))
        return (
            self.study.model_name(group.name) if self.hypothesis.models else group.name or ALL_GAMES
        )

    def _across(self, group: Group) -> str:
        is_model = group.across.startswith(f"{MODEL}=")
        return self.study.model_name(group.model) if is_model else group.across

    def _scope(self, first: Side, strata: Sequence[str]) -> Iterator[str]:
        if self.replies:
            yield Sentence.of(_("Each counts only the replies that both scored."))
        elif self.hypothesis.measures:
            yield Sentence.of(_("They are not about the same replies, so each has its own total."))
        where = self.hypothesis.where
        only = [self.study.model_name(where[MODEL])] if MODEL in where else []
        only += levels_in_where(self.hypothesis)
        if len(first.conditions) == 1 < len(self.groups[0].conditions):
            only += [k for k, name in self.groups[0].conditions.items() if name in first.conditions]
        if only:
            yield Sentence.of(_("This is for %(groups)s only."), groups=", ".join(only))
        if strata:
            levels = [levels_of(stratum) for stratum in strata]
            varied = (each for own in levels for each in own if not all(each in o for o in levels))
            # Where a stratum was left out, a factor's name would claim too much.
            is_whole = len(strata) == len(self.groups[0].conditions)
            factors = ", ".join(dict.fromkeys(each.partition("=")[0] for each in varied))
            over = factors if is_whole else "; ".join(strata)
            yield Sentence.of(_("It is pooled over %(factors)s."), factors=over)
