from django.db import models
from django.urls import reverse

from scenarios.models import Scenario, Status


class DailyCaseQuerySet(models.QuerySet["DailyCase"]):
    def on_show(self) -> "DailyCaseQuerySet":
        """Without those that a curator has retired or a moderator has hidden."""
        published = self.filter(version__scenario__status=Status.PUBLISHED)
        hidden = Scenario.objects.hidden().values("pk")
        return published.exclude(version__scenario__in=hidden).select_related("version")


class DailyCase(models.Model):
    """A day's case in one language. It is stored on its day, never sooner, and never changed."""

    date = models.DateField()
    language = models.CharField(max_length=12)
    version = models.OneToOneField(
        "scenarios.ScenarioVersion", models.PROTECT, related_name="daily"
    )

    objects = DailyCaseQuerySet.as_manager()

    class Meta:
        ordering = ["-date", "pk"]
        default_permissions = ()
        constraints = [models.UniqueConstraint("date", "language", name="one_case_a_day")]

    def __str__(self) -> str:
        return f"{self.date} ({self.language})"

    def get_absolute_url(self) -> str:
        return reverse("daily", args=[self.date])

    @property
    def level(self) -> int:
        level: int = self.version.content["proof"]["level"]
        return level


class Progress(models.Model):
    """What a player's expired games added up to. It names no game, case or word of theirs."""

    visitor = models.CharField(max_length=64, unique=True)
    # The streaks as they stood at the end of this day. Later days are read from the games.
    counted_through = models.DateField(null=True)
    streak = models.PositiveIntegerField(default=0)
    best_streak = models.PositiveIntegerField(default=0)
    # The numbers of games `played` and `caught`, by level.
    ladder = models.JSONField(default=dict)
    updated_on = models.DateField(auto_now=True)

    class Meta:
        default_permissions = ()
        verbose_name_plural = "progress"

    def __str__(self) -> str:
        return f"Progress on {self.updated_on}"

    @classmethod
    def of(cls, visitor: str) -> "Progress":
        return cls.objects.filter(visitor=visitor).first() or cls(visitor=visitor)
