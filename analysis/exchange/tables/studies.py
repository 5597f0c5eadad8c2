"""Studies: their plans, amendments and games."""

from django.db.models import Exists, F, OuterRef, Q

from analysis.exchange.schema import (
    FLAG,
    INTEGER,
    JSON,
    NUMBER,
    TEXT,
    TIME,
    Clash,
    Column,
    GameTable,
    SiteTable,
    ids_from,
)
from analysis.studies.models import IMPORTED, Amendment, LostGames, Study, StudyGame, StudyStatus
from analysis.studies.people.models import QuestionnaireAnswer
from participants.models import Answer, Consent
from rogue_common.pseudonyms import pseudonym

_STATES = {StudyStatus.RUNNING: "unfinished", StudyStatus.PAUSED: "unfinished"}


def _status(state: str) -> str:
    return state if state in (StudyStatus.DRAFT, StudyStatus.FINISHED) else StudyStatus.PAUSED


def _is_older(study: Study, stored: Study) -> bool:
    if study.spent < stored.spent or (stored.frozen_at and not study.frozen_at):
        return True
    if study.left_over < stored.left_over or study.left_early < stored.left_early:
        return True
    if study.snapshot == stored.snapshot:
        return stored.status == StudyStatus.FINISHED and study.status != stored.status
    return study.snapshot in [stored.registered, *(a.snapshot for a in stored.amendments.all())]


def _settle(study: Study, stored: Study | None) -> Study:
    """A later export of an imported study brings its plan and its spending up to date."""
    if study.plan.name != study.name:
        raise ValueError(f"its plan is that of “{study.plan.name}”")
    if stored:
        if stored.created_at != study.created_at:
            raise Clash(f"this site has another study called “{study}”")
        if stored.runner != IMPORTED or _is_older(study, stored):
            return stored
        study.pk, study.entry_token = stored.pk, stored.entry_token
    if study.status == StudyStatus.PAUSED:
        study.paused_because = "It was imported."
    study.save()
    return study


STUDIES = SiteTable(
    name="studies",
    model=Study,
    meaning="One row for each study.",
    ids=ids_from(Study, "name"),
    settle=_settle,
    own=[
        Column("study", TEXT, "Its name.", "name"),
        Column(
            "status",
            TEXT,
            "`draft`, `unfinished` or `finished`.",
            show=lambda status: _STATES.get(status, status),
            keep=_status,
        ),
        Column(
            "plan",
            TEXT,
            "The plan as amended, in TOML, with any completion code blanked.",
            "source",
            verbatim=True,
        ),
        Column(
            "snapshot",
            JSON,
            "The plan, prompts, cases, models and rubrics in force.",
            masked=True,
        ),
        Column(
            "registered_snapshot",
            JSON,
            "The same, as pre-registered.",
            "registered",
            masked=True,
        ),
        Column("registered_digest", TEXT, "Its SHA-256, taken with any completion code.", "digest"),
        Column("registered_at", TIME, "When it was pre-registered.", "frozen_at"),
        Column(
            "cost_usd",
            NUMBER,
            "All that it spent, with pilots and judging.",
            "spent",
            show=lambda billionths: billionths / 1e9,
            keep=lambda dollars: round(dollars * 1e9),
        ),
        Column("left_over", INTEGER, "People who waited, got no table and were given a code."),
        Column("left_early", INTEGER, "People who consented, and went before they were seated."),
        Column("created_at", TIME, "When it was first saved."),
    ],
    fixed={"runner": IMPORTED},
    left_out={
        "entry_token": "It admits people to the study.",
        **dict.fromkeys(
            ["paused_because", "pilot", "started_at", "seen_at", "reserved"],
            "It describes a run, and an imported study does not run.",
        ),
    },
)

AMENDMENTS = SiteTable(
    name="amendments",
    model=Amendment,
    meaning="One row for each change to a study after its pre-registration.",
    parent=("study_id", "studies"),
    key=["study_id", "created_at"],
    order=["created_at", "pk"],
    own=[
        Column("study", TEXT, "Its study.", "study_id", link="studies"),
        Column("created_at", TIME, "When it was made."),
        Column("reason", TEXT, "The researcher's reason.", masked=True),
        Column("changes", JSON, "A sentence for each change.", masked=True),
        Column("games_before", INTEGER, "The games that had begun by then."),
        Column("snapshot", JSON, "What was in force afterwards.", masked=True),
        Column("digest", TEXT, "Its SHA-256."),
    ],
)


def _settle_loss(lost: LostGames, stored: LostGames | None) -> LostGames:
    if stored:
        lost.pk, lost.count = stored.pk, max(lost.count, stored.count)
    lost.save()
    return lost


LOSSES = SiteTable(
    name="lost_games",
    model=LostGames,
    meaning="How many games left each condition of a study, and are in no other table.",
    parent=("study_id", "studies"),
    key=["study_id", "pilot", "condition", "reason"],
    settle=_settle_loss,
    own=[
        Column("study", TEXT, "Their study.", "study_id", link="studies"),
        Column("pilot", FLAG, "They were a pilot's games."),
        Column("condition", TEXT, "Their condition."),
        Column("reason", TEXT, "`withdrawn`, `deleted`, `expired` or `case_deleted`."),
        Column("count", INTEGER, "How many."),
    ],
)

GAMES = SiteTable(
    name="study_games",
    model=StudyGame,
    meaning="One row for each game of a study, in the order in which they were dealt.",
    parent=("session_id", "sessions"),
    key=["session_id"],
    own=[
        Column("session_id", TEXT, "The game's id."),
        Column("study", TEXT, "Its study.", "study_id", link="studies"),
        Column("condition", TEXT, "Its condition."),
        Column("factors", JSON, "The settings that the condition changes."),
        Column("pilot", FLAG, "It is a pilot's game, which a report keeps apart."),
        Column("index", INTEGER, "Its place within the condition, from 0."),
        Column("done", FLAG, "It has been judged as the plan asks."),
    ],
)

_OF_AN_ANSWER = [
    Column("stage", TEXT, "`before` the game, or `after` its reveal."),
    Column("question", TEXT, "Its name in the plan."),
    Column("wording", TEXT, "The question as it was asked."),
    Column("answer", TEXT, "An option, a number or their words. Empty if none.", masked=True),
    Column("passed", FLAG, "Whether they passed it, if it is an attention check."),
    Column("answered_at", TIME, "When they answered.", "created_at"),
]

ANSWERS = GameTable(
    name="questionnaire_answers",
    model=QuestionnaireAnswer,
    meaning="One row for each question that a study put to a person who was seated.",
    key=["session_id", "seat", "stage", "question"],
    own=[Column("seat", TEXT, "The person's seat."), *_OF_AN_ANSWER],
    left_out={"enrolment": "It leads to a participant's id."},
)

_WITHDRAWALS = Consent.objects.filter(
    visitor=OuterRef("enrolment__visitor"),
    answer=Answer.WITHDRAWN,
    created_at__gte=OuterRef("enrolment__created_at"),
)

UNSEATED_ANSWERS = SiteTable(
    name="unseated_answers",
    model=QuestionnaireAnswer,
    meaning="One row for each question put to a person who got no table, and has not withdrawn. "
    "An import skips these, since it has no game with which to erase them.",
    parent=("enrolment__study_id", "studies"),
    only=Q(~Exists(_WITHDRAWALS), session=None)
    & ~Q(enrolment__settled="")
    # No column would tell a pilot's people from the study's.
    & Q(enrolment__created_at__gte=F("enrolment__study__frozen_at")),
    own=[
        Column("study", TEXT, "Their study.", "enrolment__study_id", link="studies"),
        Column("player_id", TEXT, "As in `seats`.", "enrolment__visitor", show=pseudonym),
        Column("standing", TEXT, "`left_over` or `dropped_out`.", "enrolment__settled"),
        *_OF_AN_ANSWER,
    ],
)
