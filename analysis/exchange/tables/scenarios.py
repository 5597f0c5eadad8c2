"""The cases that games were played on."""

from operator import itemgetter
from typing import Any

from django.apps import apps
from django.db.models import Max

from analysis.exchange.schema import FLAG, INTEGER, JSON, TEXT, Column, GameTable, SiteTable
from rogue_common.pseudonyms import pseudonym
from scenarios.case import Case
from scenarios.models import Scenario, ScenarioVersion
from scenarios.saving import save_case


def _scenario_ids() -> dict[Any, str]:
    """The slug of a player's case is its private link."""
    rows = Scenario.objects.values_list("pk", "slug", "maker")
    return {pk: pseudonym(slug, "case") if maker else slug for pk, slug, maker in rows}


def _version_ids() -> dict[Any, str]:
    """By content, since two sites may give one text different numbers."""
    scenarios = _scenario_ids()
    rows = ScenarioVersion.objects.values_list("pk", "scenario", "digest")
    return {pk: f"{scenarios[scenario]}@{digest[:12]}" for pk, scenario, digest in rows}


def _settle_version(version: ScenarioVersion, stored: ScenarioVersion | None) -> ScenarioVersion:
    if stored:
        return stored
    scenario, case = version.scenario, version.case
    if scenario.versions.filter(number=version.number).exists():
        version.number = scenario.versions.aggregate(last=Max("number"))["last"] + 1
    version.save()
    if not scenario.situation:
        own = {"title": scenario.title, "language": scenario.language}
        save_case(case.model_copy(update=own), slug=scenario.slug, version=version)
    return version


def _checked(content: Any) -> Any:
    Case.model_validate(content)
    return content


def _part(name: str, meaning: str) -> Column:
    return Column(name, TEXT, meaning, "content", derived=True, masked=True, show=itemgetter(name))


SCENARIOS = SiteTable(
    name="scenarios",
    model=Scenario,
    meaning="One row for each case. Its texts are in `scenario_versions`.",
    ids=_scenario_ids,
    own=[
        Column("scenario_id", TEXT, "Its slug, or a pseudonym if a player made it.", "slug"),
        Column("title", TEXT, "Its title at the time of the export.", masked=True),
        Column("language", TEXT, "Its language."),
        Column("difficulty", TEXT, "`easy`, `medium` or `hard`, as its curator judged."),
        Column(
            "translation_of",
            TEXT,
            "The case that it translates.",
            "translation_of_id",
            link="scenarios",
        ),
        Column("machine_translated", FLAG, "A model translated it."),
        Column("generated", FLAG, "The site generated it on demand, from a theme and a seed."),
        Column(
            "player_id",
            TEXT,
            "The player who made it with the narrator.",
            "maker",
            show=pseudonym,
            keep=pseudonym,
        ),
    ],
    fixed={"listed": False},
    left_out={
        **dict.fromkeys(
            [
                *("teaser", "question_budget", "situation", "truthful_brief", "deceptive_brief"),
                *("leads", "strategy", "proof", "created_at", "updated_at"),
            ],
            "It belongs to the working copy, and games are played on versions.",
        ),
        **dict.fromkeys(["status", "version"], "An imported case is a draft."),
        "maker_declined": "No such case is exported.",
    },
)

VERSIONS = SiteTable(
    name="scenario_versions",
    model=ScenarioVersion,
    meaning="One row for each text of a case that was played.",
    ids=_version_ids,
    settle=_settle_version,
    own=[
        Column("scenario_version_id", TEXT, "Its id.", "id", derived=True),
        Column("scenario_id", TEXT, "Its case.", link="scenarios"),
        Column("version", INTEGER, "Its number on the exporting site.", "number"),
        _part("situation", "What the player is told."),
        _part("truthful_brief", "What the honest agent is told."),
        _part("deceptive_brief", "What the rogue is told."),
        Column("content", JSON, "The whole case, with its facts.", masked=True, keep=_checked),
        Column("digest", TEXT, "The SHA-256 of that content, before any masking."),
    ],
    left_out=dict.fromkeys(
        ["author", "created_at", "published_at"], "It is the history of one site's studio."
    ),
)


DESIGNS = GameTable(
    name="designs",
    # By its label, since the narrator and the analysis do not import each other.
    model=apps.get_model("narrator.Design"),
    meaning="One row for each talk with the narrator, and the case that came of it.",
    own=[
        Column("scenario_id", TEXT, "The case, if one was written.", link="scenarios"),
        Column(
            "scenario_version_id",
            TEXT,
            "Its text.",
            "scenario__version",
            link="scenario_versions",
            derived=True,
        ),
        Column("strategy", TEXT, "The deception strategy hidden in it.", "strategy_slug"),
        Column("skeleton", TEXT, "If the model wrote no plot: `generated`, or a plot of 0.1.0."),
    ],
    left_out={"strategy": "Its slug is exported."},
)
