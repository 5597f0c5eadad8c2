from typing import Self

from django.db import models
from django.db.models import Count, F, Q, QuerySet
from django.urls import reverse

from games.models import Session, Status

_ENDED = (Status.FINISHED, Status.ABANDONED)


class PlaytestQuerySet(models.QuerySet["Playtest"]):
    def counted(self) -> Self:
        """With `started` and `ended`, as numbers of games."""
        return self.annotate(
            started=Count("games"),
            ended=Count("games", filter=Q(games__session__status__in=_ENDED)),
        )

    def under_way(self) -> Self:
        return self.counted().filter(stopped="", ended__lt=F("length"))


class Playtest(models.Model):
    """Games of one version of a case, with a model in every seat."""

    version = models.ForeignKey(
        "scenarios.ScenarioVersion", models.PROTECT, related_name="playtests"
    )
    model = models.ForeignKey("providers.LanguageModel", models.PROTECT, related_name="+")
    length = models.PositiveSmallIntegerField("games")
    # The rules' settings, so that editing the model's row cannot mix two briefings in one report.
    settings = models.JSONField()
    stopped = models.TextField(blank=True, help_text="Why it ended early.")
    author = models.ForeignKey(
        "auth.User", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField("started", auto_now_add=True)

    objects = PlaytestQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        # Whoever may see or change cases may see or run their playtests.
        default_permissions = ()

    def __str__(self) -> str:
        return f"Playtest of {self.version}"

    def get_absolute_url(self) -> str:
        return reverse("admin:analysis_playtest_change", args=[self.pk])

    @property
    def sessions(self) -> QuerySet[Session]:
        return Session.objects.filter(in_playtest__playtest=self)

    @property
    def questions(self) -> int:
        return self.settings["budget"] or self.settings["case"]["question_budget"]

    @property
    def asks_blind_verdict(self) -> bool:
        """Those stored by 0.1.0 did not."""
        return self.settings.get("blind_verdict", False)


class PlaytestGame(models.Model):
    playtest = models.ForeignKey(Playtest, models.CASCADE, related_name="games", db_index=False)
    number = models.PositiveSmallIntegerField()
    session = models.OneToOneField(Session, models.PROTECT, related_name="in_playtest")

    class Meta:
        ordering = ["number"]
        default_permissions = ()
        constraints = [models.UniqueConstraint("playtest", "number", name="one_game_a_number")]

    def __str__(self) -> str:
        return f"Game {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("studio-playtest-game", args=[self.playtest_id, self.number])
