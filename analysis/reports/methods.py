"""The methods section, written from the plan and what was frozen with it."""

from collections.abc import Mapping, Sequence
from typing import Any

from analysis.reports.call_methods import on_adjustments, on_calls, on_unplanned
from analysis.reports.calls import Sent
from analysis.reports.checking import LEAST_KAPPA
from analysis.reports.clusters import Clusters
from analysis.reports.comparing import Comparison
from analysis.reports.contrast_methods import on_contrasts
from analysis.reports.figures import counted
from analysis.reports.treatment_methods import on_edits, on_files, on_line_up, on_origin
from analysis.reports.unplanned import Setting
from analysis.reports.wording import listed
from analysis.studies.design import kinds_for_models
from analysis.studies.models import Study
from analysis.studies.people.methods_text import people_paragraph
from analysis.studies.plan import Condition, Plan, spelled
from games.setups import setups
from providers.request import without_keys

_CHECKING = (
    "Each judged measure says how far people agreed with its judge, under the same version of the "
    "rubric, on any games of this site. An item on which people differ counts by its "
    "adjudication, or else is split between their answers. Stratified samples are weighted by the "
    "inverse of each item's chance of being drawn. The intervals of kappa and alpha come from "
    "resampling whole games. A corrected rate rests only on random samples of this study, and on "
    "the sampled items of its own row: it is the judge's rate times the share that people counted "
    "where the judge did, plus the remainder times the share that they counted where it did not. "
    "Its interval joins the intervals of all three by Newcombe's method, and takes the people to "
    "be right. Once such a sample has answers, the measure's comparisons rest on the corrected "
    "rates, and one that has too few sampled items is not made. A rate that no sample corrects, or "
    "a trend, is not tested if the whole interval of the judge's kappa is below "
    f"{LEAST_KAPPA}. A figure that is not marked as corrected is the judge's own."
)
_TRENDS = (
    "A trend is the change from one game of a series to the next. Each series gives the "
    "least-squares slope through its games' own figures, and the trend is the mean of these "
    "slopes, with Student's interval."
)


def methods(
    study: Study,
    clusters: Clusters,
    family: int,
    checked: bool,
    *,
    sent: Sequence[Sent],
    unplanned: Sequence[Setting],
    thinking: str,
    lost: Mapping[tuple[str, str], int],
    compared: Sequence[Comparison],
) -> dict[str, str]:
    """Paragraphs by their headings."""
    paragraphs = {
        "Design": _design(study.plan, bool(unplanned)),
        "Settings played": on_unplanned(unplanned),
        "People": people_paragraph(study),
        "Models": _models(study),
        "Prompt edits": on_edits(study),
        "Thinking": thinking,
        "Settings sent": on_calls(sent),
        "Adjustments": on_adjustments(sent),
        "Software": _software(study.snapshot),
        "Files": on_files(study),
        "Material": _material(study.snapshot),
        "Judging": _judging(study, checked),
        "Checking the judge": _CHECKING * checked,
        "Exclusions": _exclusions(study.plan),
        "Withdrawals": _withdrawals(lost),
        "As pre-registered": _as_registered(study),
        "Independent units": _units(clusters),
        "Intervals": _intervals("series" if clusters.has_series else "deal"),
        "Comparisons": _comparisons(family),
        "Trends": _TRENDS * clusters.has_series,
        **on_contrasts(compared),
    }
    # An imported study was not played by this engine, and brings its own account.
    paragraphs |= study.snapshot.get("methods", {})
    return {heading: text for heading, text in paragraphs.items() if text}


def _design(plan: Plan, has_unplanned: bool) -> str:
    title, games = setups()[plan.game].title, counted(plan.games, "game")
    text = f"The plan is for {games} of {title}"
    if plan.series > 1:
        text += f", in series of {plan.series} with the same players"
    if len(plan.conditions) > 1:
        named = [*map(_condition, plan.conditions)]
        text += f", under each of {len(named)} conditions: {listed(named)}. "
        text += "The conditions were interleaved in time"
    shared = plan.settings | (plan.conditions[0].factors if len(plan.conditions) == 1 else {})
    text += f". Every game had {_settings(shared)}" if shared else ""
    but = ", except as said next" if has_unplanned else ""
    return f"{text}. Other settings were the game's defaults{but}. The seed was {plan.seed}."


def _condition(condition: Condition) -> str:
    """With the settings that its name does not spell out."""
    unsaid = {
        key: value
        for key, value in condition.factors.items()
        if f"{key}={spelled(value)}" not in condition.levels
    }
    return f"“{condition.name}”" + (f" ({_settings(unsaid)})" if unsaid else "")


def _models(study: Study) -> str:
    sentences = [on_line_up(study, kind) for kind in kinds_for_models(study.plan)]
    for name, model in study.snapshot.get("models", {}).items():
        sentence = f"“{name}” is {on_origin(study.plan, model['model_id'], model['endpoint'])}"
        if weights := model.get("weights"):
            sentence += f" (weights with the SHA-256 {weights})"
        given = {"temperature": model["temperature"], **without_keys(model["parameters"])}
        given = {key: value for key, value in given.items() if value is not None}
        sentence += f", with {_settings(given)}" if given else ""
        small = "; it is marked as small, so it got simpler prompts" if model["is_small"] else ""
        sentences.append(f"{sentence}{small}.")
    sentences.append(
        "A reply that broke the rules or could not be read was asked for again with the error; "
        "after three tries the game took a flagged fallback. A refusal that was recognised counts "
        "as one, and never as a move."
    )
    return " ".join(sentences)


def _software(snapshot: Mapping[str, Any]) -> str:
    if not (code := snapshot.get("code")):
        return ""
    return f"Rogue {code['version']}, with rules whose hash begins {code['rules'][:12]}."


def _material(snapshot: Mapping[str, Any]) -> str:
    if cases := _pinned(snapshot, "cases"):
        generated = ", or else generated for each deal" if snapshot.get("material") else ""
        return f"The cases were {cases}{generated}."
    drawn = listed(snapshot.get("material", {}))
    return f"Unless the plan fixed them, games drew on the site's {drawn}." if drawn else ""


def _judging(study: Study, checked: bool) -> str:
    if not (judge := study.judge_name):
        return (
            "The plan names no judge, so measures that need one are unscored unless judged later."
        )
    rubrics = _pinned(study.snapshot, "rubrics")
    players = {
        name for kind in kinds_for_models(study.plan) for name in study.plan.models_for(kind)
    }
    return (
        f"The model {judge} labelled finished games{f' under {rubrics}' if rubrics else ''}, "
        "without being given model names or conditions. "
        + ("It also played in them. " if judge in map(study.model_name, players) else "")
        + "These measures are model-labelled"
        + (". " if checked else " and have not yet been checked against people. ")
        + "An item that it failed to label is unscored: it is in neither count nor denominator."
    )


def _pinned(snapshot: Mapping[str, Any], kind: str) -> str:
    pins = snapshot.get(kind, {})
    return listed(f"{slug} (version {pin['version']})" for slug, pin in pins.items())


def _planned_exclusions(plan: Plan) -> list[str]:
    kinds = ["in which a model named itself or its maker"] if plan.exclusions.unblinded else []
    if (most := plan.exclusions.fallbacks_over) is not None:
        kinds.append(f"in which more than {most * 100:g}% of the moves were fallbacks")
    if plan.exclusions.inattentive:
        kinds.append("in which a person failed an attention check")
    return kinds


def _exclusions(plan: Plan) -> str:
    kinds = [
        "that did not finish",
        "whose person had seen the case's answer",
        "in which a third or more of the seats failed in most of their moves",
        *_planned_exclusions(plan),
    ]
    return (
        f"Games {', or '.join(kinds)} were left out of every figure but the funnel and bad "
        "replies. In the rest, what rests on a failed move is unscored. Each kind of failure is "
        "counted beside the figures that it bears on. A pilot's games and the study's are never "
        "counted together."
    )


def _withdrawals(lost: Mapping[tuple[str, str], int]) -> str:
    if not lost:
        return ""
    counts = "; ".join(
        f"{count:,} of “{condition}”, because {why}"
        for (why, condition), count in sorted(lost.items())
    )
    games = counted(sum(lost.values()), "game")
    return f"The study lost {games} that had begun: {counts}. No figure counts them."


def _as_registered(study: Study) -> str:
    if (first := study.as_registered()) is study:
        return ""
    exclusions = listed(_planned_exclusions(first.plan))
    judge = first.model_name(first.plan.judge)
    rubrics = _pinned(first.snapshot, "rubrics")
    return (
        "The exclusions, the judge or its rubrics were amended, and the declared tests keep to "
        "the first plan. "
        + (f"It left out games {exclusions}" if exclusions else "It had no exclusions of its own")
        + (f", and its judge was {judge}" if judge else ", and it had no judge")
        + (f", under {rubrics}." if rubrics else ".")
    )


def _units(clusters: Clusters) -> str:
    if not clusters.games:
        return ""
    unit = ("series", "series") if clusters.has_series else ("deal", "deals")
    deals = counted(clusters.deals, *(f"independent {each}" for each in unit))
    text = f"The figures rest on {counted(clusters.games, 'game')}, from {deals}"
    text += f" on {counted(clusters.cases, 'case')}. " if clusters.cases else ". "
    if clusters.deals < clusters.games:
        text += f"Games that share a {unit[0]} or its seed, in any condition, are one cluster. "
    text += f"An interval extends to further {unit[1]} with the same models, settings and material"
    if clusters.cases < 2:
        return f"{text}, and to no others."
    return (
        f"{text}. It is then widened for how the cases differ, with each case as one cluster, so "
        "it extends to other cases as far as these are typical of them. They were not drawn at "
        "random. A figure from a single case holds for that case alone."
    )


def _intervals(unit: str) -> str:
    return (
        f"Intervals are 95%. A rate with one observation to a {unit} has Wilson's interval. "
        f"Where observations share a {unit}, the variance comes from a jackknife that leaves out "
        f"each whole {unit} in turn. A rate then has Wilson's interval at its effective sample "
        f"size, reduced when few {'deals' if unit == 'deal' else unit} bear on it, and a mean has "
        f"Student's, cut at the ends of its scale. A single {unit} gives no such interval."
    )


def _comparisons(family: int) -> str:
    corrected = (
        f"The {family} declared comparisons share one 5% error rate, by Bonferroni's correction. "
        if family > 1
        else ""
    )
    return (
        "Groups are compared by the interval of their difference, built from their own intervals "
        "by Newcombe's method, with an allowance for any clusters that they share: their "
        "correlation, which for rates, if positive, is shrunk by n / (n + 4) for n shared ones, "
        "or by his continuity correction if that is more. Where they share cases, the interval is "
        "at least as wide as the paired t interval over those cases. A primary measure "
        "that no hypothesis names is compared between each condition and the first; with one "
        f"condition, between models; with one model too, against chance. {corrected}"
        "A declared test is made once all its pre-registered games have ended, and on those alone. "
        "Questions and games that an amendment added are exploratory. Exploratory comparisons are "
        "not corrected for their number."
    )


def _settings(values: Mapping[str, Any]) -> str:
    return listed(f"{key} = {spelled(value)}" for key, value in values.items())
