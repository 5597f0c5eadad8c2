import secrets
import uuid
from dataclasses import fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.db import models
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone

from games.rules.game import Game
from games.rules.registry import games
from games.rules.turns import Turn
from scenarios.models import Scenario, ScenarioVersion

if TYPE_CHECKING:
    from games.models.seat import Seat


def new_token() -> str:
    return secrets.token_urlsafe(16)


class Status(models.TextChoices):
    WAITING = "waiting"
    PLAYING = "playing"
    FINISHED = "finished"
    ABANDONED = "abandoned"


class Origin(models.TextChoices):
    WEB = "web", "People on the site"
    PROGRAM = "program", "A program, through the seat API"
    MODELS = "models", "Models alone"
    DRAFT = "draft", "A curator trying a draft"
    PLAYTEST = "playtest", "A playtest"
    STUDY = "study", "A study"
    PILOT = "pilot", "A study's pilot"
    ENROLLED = "enrolled", "People in a study"
    ROGUEAI = "rogueai", "Imported from the original RogueAI"
    BRANCH = "branch", "A branch of another game"


STUDY_ORIGINS = (Origin.STUDY, Origin.PILOT)
_RUNNING = (Status.WAITING, Status.PLAYING)


class SessionQuerySet(models.QuerySet["Session"]):
    def of_people(self) -> "SessionQuerySet":
        """The games that count in figures about people."""
        return self.filter(origin=Origin.WEB, spoiled=False)

    def for_research(self) -> "SessionQuerySet":
        """What any report, counter, judge, sample or export may draw on."""
        return self.filter(consented=True).without_branches()

    def without_branches(self) -> "SessionQuerySet":
        """A branch repeats the start of its game, so the two are never pooled."""
        return self.exclude(origin=Origin.BRANCH)

    def readable_by(self, user: Any) -> "SessionQuerySet":
        if not user.has_perm("games.view_session"):
            return self.none()
        sees_all = user.has_perm("games.view_unconsented")
        return self.all() if sees_all else self.filter(consented=True)

    def branches(self) -> "SessionQuerySet":
        """Those of these games. Each holds a copy of what was said in its game."""
        return Session.objects.filter(branch_of__in=self.order_by().values("pk"))

    def withdraw(self) -> None:
        """The games go first: that waits for a branch that is being made of one."""
        self.update(consented=False)
        self.branches().update(consented=False)

    def sealed(self) -> "SessionQuerySet":
        """The games whose secrets still matter to their players."""
        return self.filter(status__in=_RUNNING, revealed_at=None)

    def unsealed(self) -> "SessionQuerySet":
        return self.exclude(status__in=_RUNNING, revealed_at=None)

    def of_case(self, version_id: int) -> "SessionQuerySet":
        """The games of any version or translation of a case, which all have one answer."""
        original = Coalesce("scenario__translation_of", "scenario")
        wanted = ScenarioVersion.objects.filter(pk=version_id).values_list(original)[:1]
        # Both are indexed, which matters once the ladder has made many thousands of cases.
        cases = Scenario.objects.filter(models.Q(pk=wanted) | models.Q(translation_of=wanted))
        return self.filter(scenario_version__scenario__in=cases.values("pk"))

    def of_visitor(self, visitor: str) -> "SessionQuerySet":
        return self.filter(seats__visitor=visitor) if visitor else self.none()


class Session(models.Model):
    """One game, from its deal to its end."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.CharField(max_length=40)
    language = models.CharField(max_length=12)
    origin = models.CharField(max_length=20, choices=Origin, default=Origin.WEB)
    status = models.CharField(max_length=20, choices=Status, default=Status.PLAYING)
    outcome = models.CharField(
        max_length=40, blank=True, help_text="How it ended, or why it was abandoned."
    )
    settings = models.JSONField()
    seed = models.CharField(max_length=100, default=new_token)
    scenario_version = models.ForeignKey(
        "scenarios.ScenarioVersion", models.PROTECT, null=True, blank=True, related_name="sessions"
    )
    briefing = models.CharField(max_length=20, blank=True)
    spoiled = models.BooleanField(
        default=False, help_text="The player had already seen this case's reveal."
    )
    unblinded = models.BooleanField(default=False, help_text="A model named itself or its maker.")
    consented = models.BooleanField(
        default=True, help_text="Every person in it, if any, has agreed to its use in research."
    )
    timed = models.BooleanField(default=False, help_text="People's turns have deadlines.")
    public = models.BooleanField(default=False, help_text="Anyone may watch.")
    share_token = models.CharField(max_length=40, unique=True, default=new_token)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    revealed_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    branch_of = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="branches"
    )
    branched_at = models.PositiveIntegerField(
        null=True, blank=True, help_text="In a branch, the position of the last copied move."
    )
    reworded = models.BooleanField(
        null=True, blank=True, help_text="In a branch, whether that move was given other words."
    )

    objects = SessionQuerySet.as_manager()

    # These two matter only as the game starts, and are not stored.
    # The game counts against the caps of its sponsor, who has no visitor's seat in it.
    sponsor = ""
    # A sequel is let in and its calls wait, since a refusal would end its series.
    is_sequel = False

    class Meta:
        ordering = ["-created_at"]
        verbose_name = "game"
        default_permissions = ("view",)
        permissions = [
            ("export_session", "Can export games"),
            ("branch_session", "Can have models replay a game from one of its turns"),
            ("unseal_session", "Can see the secrets of a running game"),
            ("view_unconsented", "Can view games played without consent to research"),
        ]

    def __str__(self) -> str:
        return f"{self.game.replace('_', ' ')} {str(self.id)[:8]}"

    def get_absolute_url(self) -> str:
        return reverse("game", args=[self.id])

    @property
    def ledger_key(self) -> str:
        return f"session:{self.id}"

    @property
    def is_sealed(self) -> bool:
        return self.status in _RUNNING and not self.revealed_at

    @property
    def has_live_players(self) -> bool:
        return self.origin in (Origin.WEB, Origin.PROGRAM, Origin.DRAFT, Origin.ENROLLED)

    @property
    def leaving_is_final(self) -> bool:
        """A participant whose game goes on without them has learnt that others are at the table."""
        return self.origin == Origin.ENROLLED and self.timed

    @property
    def is_in_a_study(self) -> bool:
        return self.origin in STUDY_ORIGINS

    @cached_property
    def seated(self) -> dict[str, "Seat"]:
        return {seat.name: seat for seat in self.seats.select_related("model__endpoint")}

    def has_known_answer(self) -> bool:
        """Whether its person has had this case's reveal in another game, as in a second tab."""
        if not (self.scenario_version_id and self.has_live_players):
            return False
        people = self.seats.exclude(visitor="").values("visitor")
        theirs = Session.objects.filter(seats__visitor__in=people).exclude(pk=self.pk)
        return theirs.of_case(self.scenario_version_id).exclude(revealed_at=None).exists()

    def history(self, start: int = 0) -> list[Turn]:
        stored = self.turns.filter(position__gte=start)
        rows = stored.values(*(field.name for field in fields(Turn)))
        return [Turn(**row | {"audience": tuple(row["audience"])}) for row in rows]

    def load(self) -> Game:
        """The game under today's rules. One that has ended is read from `history()` instead."""
        rules = games()[self.game]
        return rules(rules.settings_type.model_validate(self.settings), self.seed, self.history())
