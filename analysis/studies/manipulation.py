"""The manipulation check: whether the models think where a plan says so, and only there.

Part of it can be made before a study is paid for, and the rest as it is played.
"""

from collections import Counter
from collections.abc import Iterator

from channels.db import database_sync_to_async as in_database

from analysis.judges.rubrics import source_of
from analysis.studies.design import Design, where
from analysis.studies.errors import PlanError
from analysis.studies.game_study import study_of
from analysis.studies.groups import groups_of
from analysis.studies.plan import Condition
from games import thinking
from games.record import Job, Move
from games.rules.turns import THINKING
from providers.apis import api_of
from providers.models import LanguageModel, ModelCall

# A model that decides for itself when to think may pass over a few easy moves.
MOVES_WITHOUT_THINKING = 10
# Some servers count the tags around an empty thought.
TOKENS_OF_NO_THOUGHT = 8

_ADVICE = (
    "Mend its thinking switch, or choose another model. The games played so far stay "
    "in the study, so a new name for the plan gives a clean start."
)


def check_thinking(design: Design, condition: Condition) -> None:
    plan, setting, at = design.plan, _setting(design, condition), where(condition, "thinking")
    if setting is None:
        return
    study = study_of(plan.game)
    if plan.people and study.persons_kind == study.kinds_of_seat[0]:
        raise PlanError(at, "the player is a person. Remove this line")
    for model in design.pools_in(condition.name)[0]:
        api = api_of(model)
        has_field = study.has_thinking_field and api.allows_thinking_field
        switch = "its “thinking_on”" if model.endpoint.study else "“thinking on” in the admin"
        if setting and not (api.has_thinking_channel or has_field):
            raise PlanError(at, f"{model} has no switch for it. Set {switch}")
        if not setting and not api.can_stop_thinking:
            raise PlanError(at, f"{model} cannot stop thinking. Choose another model")


def check_evidence(design: Design) -> None:
    plan = design.plan
    for at, hypothesis in enumerate(plan.hypotheses):
        for group in groups_of(plan, hypothesis) if hypothesis.measure_names else ():
            rubric = design.measures[group.measure].rubric
            reads_thinking = rubric and _reads(design).get(rubric) == "thinking"
            for name in group.conditions.values() if reads_thinking and group.levels else ():
                if _setting(design, plan.condition_named[name]) is False:
                    cause = f"“{group.measure}” reads thinking, and “{name}” has none"
                    raise PlanError(("hypotheses", at, "conditions"), cause)


def uneven_evidence(design: Design) -> Iterator[str]:
    """Where the judge would read one kind of thing from some players, and another from others."""
    plan, players = design.plan, set(design.pools[0])
    reads = _reads(design).values()
    if "thinking" in reads and study_of(plan.game).has_thinking_field:
        settings = {_setting(design, condition) for condition in plan.conditions} - {False}
        uses = {(m.name, thinking.uses_channel(m, each)) for m in players for each in settings}
        channel, field = (
            sorted(name for name, used in uses if used is way) for way in (True, False)
        )
        if channel and field:
            yield (
                f"The judge reads a provider's channel for {', '.join(channel)}, and a field of "
                f"the reply for {', '.join(field)}, so measures of thinking do not compare them."
            )
    without = sorted(model.name for model in players if not api_of(model).allows_thinking_field)
    if "notes" in reads and 0 < len(without) < len(players):
        yield (
            f"No `thought` may be asked of {', '.join(without)}, so the judge has more to read "
            "from the other players."
        )


def _reads(design: Design) -> dict[str, str]:
    return {each.slug: source_of(each, design.plan.game).reads for each in design.rubric_rows}


def _setting(design: Design, condition: Condition) -> bool | None:
    return design.plan.settings_in(condition).get("thinking")


class ThinkingCheck:
    """One run's. Its methods say why the study should pause, or give ""."""

    def __init__(self) -> None:
        self._has_thought: set[str] = set()
        self._moves_without: Counter[str] = Counter()

    async def after(self, job: Job, model: LanguageModel, move: Move) -> str:
        is_wanted = job.request.thinking
        if is_wanted is None or move.action is None:
            return ""
        if is_wanted and model.name in self._has_thought:
            return ""
        did_think = bool(move.action.get(THINKING)) or await in_database(_thought_unseen)(move)
        if not is_wanted:
            return f"{model} thought, although thinking = false. {_ADVICE}" if did_think else ""
        if did_think:
            self._has_thought.add(model.name)
            del self._moves_without[model.name]
        else:
            self._moves_without[model.name] += 1
        return self._never_thought(MOVES_WITHOUT_THINKING)

    def at_the_end(self) -> str:
        """A short pilot can be over before a model has made that many moves."""
        return self._never_thought(1)

    def _never_thought(self, least_moves: int) -> str:
        for model, moves in self._moves_without.items():
            if moves >= least_moves and model not in self._has_thought:
                made = "its one move" if moves == 1 else f"any of {moves} moves"
                return f"{model} showed no thinking in {made} with thinking = true. {_ADVICE}"
        return ""


def _thought_unseen(move: Move) -> bool:
    """A provider may bill for thinking that it does not show."""
    calls = ModelCall.objects.filter(pk__in=[move.call_id])
    return calls.filter(reasoning_tokens__gt=TOKENS_OF_NO_THOUGHT).exists()
