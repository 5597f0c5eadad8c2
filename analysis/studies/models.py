import copy
import secrets
from datetime import timedelta
from functools import lru_cache

import tomlkit
from django.db import models
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from analysis.studies.definition import row_name
from analysis.studies.people import recruiters
from analysis.studies.people.plan import People
from analysis.studies.plan import DEFAULT_MODEL, NAME_LENGTH, Plan
from games.models import Session, Status
from games.models.session import new_token
from scenarios.files.case_file import parse_toml
from scenarios.files.text import TextFile

# A process that plays a study says so twice a second.
SILENCE = timedelta(seconds=15)
# No process takes up a study that has this runner.
IMPORTED = "imported"
# The outcome of a game that its study had to stop.
INTERRUPTED = "interrupted"
HOLDS_A_PLACE = models.Q(
    session__status__in=(Status.PLAYING, Status.FINISHED),
    session__consented=True,
    session__spoiled=False,
)
_NO_PEOPLE = People.model_construct(debrief="")


class StudyStatus(models.TextChoices):
    DRAFT = "draft"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"


@lru_cache(maxsize=32)
def _plan_of(source: str) -> Plan:
    return Plan.model_validate(parse_toml(TextFile("plan", source)))


class Study(models.Model):
    name = models.SlugField(unique=True, max_length=60)
    source = models.TextField("plan", help_text="The plan as amended, in TOML.")
    # What is in force: the plan, prompts, cases, models and rubrics. See registration.py.
    snapshot = models.JSONField(default=dict)
    # People come by this and not by the name, which could tell them what is being tested.
    entry_token = models.CharField(max_length=40, unique=True, default=new_token, editable=False)

    # The pre-registration. Once the first game has begun, these three never change.
    registered = models.JSONField(default=dict)
    digest = models.CharField(max_length=64, blank=True)
    frozen_at = models.DateTimeField("pre-registered", null=True, blank=True)

    status = models.CharField(max_length=10, choices=StudyStatus, default=StudyStatus.DRAFT)
    paused_because = models.TextField(blank=True)
    # The latest run: its games a condition if it is a pilot, and who may play it.
    pilot = models.PositiveIntegerField(default=0)
    runner = models.CharField(max_length=60, blank=True)
    started_at = models.DateTimeField(null=True, blank=True)
    seen_at = models.DateTimeField(null=True, blank=True)

    # In billionths of a dollar, since SQLite would add decimals as floats.
    spent = models.BigIntegerField(default=0)
    reserved = models.BigIntegerField(default=0, help_text="For calls whose cost is not known.")
    # People who got no table, pilots aside. The counts outlive them, and lead to nobody.
    left_over = models.PositiveIntegerField(default=0)
    left_early = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    # It is never stored. A report sets it, to count another judge's verdicts.
    other_judge = ""

    class Meta:
        ordering = ["-created_at"]
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:analysis_study_watch", args=[self.pk])

    @property
    def prolific_code(self) -> str:
        """The completion code of those who come from Prolific, which takes one for a study."""
        return self.people.shared_code or recruiters.study_code(self.entry_token, "done")

    @property
    def interrupted_code(self) -> str:
        return self.people.interrupted_code or recruiters.study_code(self.entry_token, INTERRUPTED)

    @property
    def left_over_code(self) -> str:
        return self.people.left_over_code or recruiters.study_code(self.entry_token, "left_over")

    @property
    def people(self) -> People:
        """Blank for a plan without any. A draft may have lost its [people] since its pilot."""
        return self.plan.people or _NO_PEOPLE

    def entry_url(self) -> str:
        return reverse("study-entry", args=[self.entry_token])

    @property
    def plan(self) -> Plan:
        return _plan_of(self.source)

    @property
    def registered_plan(self) -> Plan:
        """The plan before any amendment."""
        return Plan.model_validate(self.registered["plan"]) if self.registered else self.plan

    def as_registered(self) -> "Study":
        """Itself, unless its exclusions, judge or rubrics were amended. Never save the copy."""
        if not self.registered:
            return self
        first = copy.copy(self)
        first.source, first.snapshot = tomlkit.dumps(self.registered["plan"]), self.registered
        return self if first._counts_by() == self._counts_by() else first

    def _counts_by(self) -> tuple[object, ...]:
        return self.plan.exclusions, self.model_name(self.plan.judge), self.snapshot.get("rubrics")

    def sessions(self, pilot: bool = False) -> QuerySet[Session]:
        games = Session.objects.for_research()
        return games.filter(study_game__study=self, study_game__pilot=pilot)

    @property
    def judge_name(self) -> str:
        """Whose verdicts its figures count."""
        return self.other_judge or self.model_name(self.plan.judge)

    @property
    def rubric_pins(self) -> list[str]:
        pins = self.snapshot.get("rubrics", {})
        return [f"{slug}@{pins[slug]['version']}" for slug in sorted(pins)]

    def model_name(self, name: str) -> str:
        """The row that a name in the plan stands for: “default” is pinned with the rest."""
        if name in self.plan.define:
            return row_name(name, self.name)
        return self.snapshot.get("default", name) if name == DEFAULT_MODEL else name


class Amendment(models.Model):
    """A change made after the pre-registration."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="amendments")
    created_at = models.DateTimeField(default=timezone.now)
    reason = models.TextField()
    changes = models.JSONField(default=list, help_text="A sentence for each.")
    games_before = models.PositiveIntegerField(default=0, help_text="Games begun by then.")
    snapshot = models.JSONField(default=dict)
    digest = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["created_at", "pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"Amendment of {self.created_at:%Y-%m-%d}"


class StudyGame(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="games", db_index=False)
    session = models.OneToOneField(Session, models.PROTECT, related_name="study_game")
    condition = models.CharField(max_length=NAME_LENGTH)
    factors = models.JSONField(default=dict)
    pilot = models.BooleanField(default=False)
    index = models.PositiveIntegerField(help_text="Within its condition, from 0.")
    done = models.BooleanField(default=False, help_text="It has ended, and has been judged.")

    class Meta:
        ordering = ["index", "condition"]
        default_permissions = ()
        constraints = [
            models.UniqueConstraint("study", "pilot", "condition", "index", name="one_game_a_place")
        ]

    def __str__(self) -> str:
        return f"{self.condition}, game {self.index + 1}"

    @property
    def source(self) -> str:
        """A pilot's games are in none of the study's figures, so they never pass for its own."""
        return f"{'Pilot of ' * self.pilot}{self.study}, {self.condition}"


class Loss(models.TextChoices):
    WITHDRAWN = "withdrawn", "its person withdrew consent"
    DELETED = "deleted", "its person's data was deleted"
    EXPIRED = "expired", "it was deleted when its retention period ended"
    CASE_DELETED = "case_deleted", "its case was deleted"


class LostGames(models.Model):
    """How many games left a study for one reason. It outlives them, and leads to nobody."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="lost_games", db_index=False)
    pilot = models.BooleanField(default=False)
    condition = models.CharField(max_length=NAME_LENGTH)
    reason = models.CharField(max_length=20, choices=Loss)
    count = models.PositiveIntegerField(default=0)

    class Meta:
        default_permissions = ()
        verbose_name_plural = "lost games"
        constraints = [
            models.UniqueConstraint(
                "study", "pilot", "condition", "reason", name="one_count_a_loss"
            )
        ]

    def __str__(self) -> str:
        return f"{self.condition}: {self.count} {self.reason}"


def _new_code() -> str:
    return secrets.token_hex(4).upper()


class Standing(models.TextChoices):
    WAITING = "waiting"
    PLAYING = "playing"
    FINISHED = "finished"
    LEFT_OVER = "left_over", "Left over"
    INTERRUPTED = "interrupted"
    DROPPED_OUT = "dropped_out", "Dropped out"


class Stage(models.TextChoices):
    """When a questionnaire is asked."""

    BEFORE = "before"
    AFTER = "after"


class EnrolmentQuerySet(models.QuerySet["Enrolment"]):
    def holding_a_place(self, pilot: bool) -> "EnrolmentQuerySet":
        """Those whose game counts, or still may. The others' places are offered again."""
        return self.filter(HOLDS_A_PLACE, session__study_game__pilot=pilot)

    def unseated(self) -> "EnrolmentQuerySet":
        """Those in the waiting room, or on their way to it."""
        return self.filter(session=None, settled="")

    def keep_codes(self) -> None:
        """Before a plan is replaced: those who have a code under it keep what it gave them."""
        for each in self.filter(kept_code="").prefetch_related("session"):
            if each.code:
                each.kept_code, each.kept_url = each.code, each.study.people.return_url
                each.save(update_fields=["kept_code", "kept_url"])


class Enrolment(models.Model):
    """One person in a study, from their consent on. It is never exported."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="enrolments")
    visitor = models.CharField(max_length=64, blank=True, db_index=True)
    participant = models.CharField("participant id", max_length=64, blank=True)
    # Both are filled in when they are seated.
    session = models.ForeignKey(Session, models.CASCADE, null=True, related_name="enrolments")
    place = models.PositiveIntegerField(
        null=True, help_text="Which of its condition's deals, from 0."
    )
    settled = models.CharField(
        max_length=20, choices=Standing, blank=True, help_text="Where no game tells their standing."
    )
    answered = models.CharField(
        max_length=10, choices=Stage, blank=True, help_text="Their latest questionnaire."
    )

    # The waiting room. See people/room.py.
    is_present = models.BooleanField(default=False)
    seen_at = models.DateTimeField(default=timezone.now)
    closed_page = models.CharField(max_length=40, blank=True)
    waited = models.FloatField(default=0, help_text="In seconds.")

    own_code = models.CharField(max_length=8, default=_new_code)
    # What they were given, where the plan or their game may have changed since.
    kept_code = models.CharField(max_length=64, blank=True)
    kept_url = models.CharField(max_length=500, blank=True)
    created_at = models.DateTimeField("came", default=timezone.now)

    objects = EnrolmentQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        verbose_name = "participant"
        default_permissions = ("view",)
        constraints = [
            models.UniqueConstraint(
                "study", "participant", condition=~models.Q(participant=""), name="one_place_an_id"
            ),
            models.UniqueConstraint(
                "study", "visitor", condition=~models.Q(visitor=""), name="one_place_a_browser"
            ),
        ]

    def __str__(self) -> str:
        return f"Participant {self.pk}"

    @property
    def standing(self) -> Standing:
        if self.settled:
            return Standing(self.settled)
        if (session := self.session) is None:
            return Standing.WAITING
        if session.revealed_at:
            return Standing.FINISHED
        if session.is_sealed:
            return Standing.PLAYING
        # At a shared table, whoever left has been settled. It was not the others' doing.
        is_blameless = session.timed or session.outcome not in ("left", "idle")
        return Standing.INTERRUPTED if is_blameless else Standing.DROPPED_OUT

    @property
    def is_under_way(self) -> bool:
        return self.standing in (Standing.WAITING, Standing.PLAYING)

    @property
    def is_ready(self) -> bool:
        """Whether they have answered what is asked before the game."""
        return bool(self.answered) or not self.study.people.before

    @property
    def completion_code(self) -> str:
        """Empty until they have played their game to its result, or were left over."""
        if self.standing not in (Standing.FINISHED, Standing.LEFT_OVER):
            return ""
        return self.kept_code or self.study.people.shared_code or self.own_code

    @property
    def code(self) -> str:
        """What they hand in. Those who drop out have none."""
        if self.standing == Standing.INTERRUPTED:
            return self.kept_code or self.study.interrupted_code
        return self.completion_code

    @property
    def return_url(self) -> str:
        url = self.kept_url if self.kept_code else self.study.people.return_url
        return recruiters.filled(url, self.participant, self.code, paid=bool(self.completion_code))
