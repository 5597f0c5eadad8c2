import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from games.models.session import Origin, Session, new_token

LONGEST_SERIES = 100


class Series(models.Model):
    """Games of Word Wolf that the same players play in order, carrying their lessons along."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    length = models.PositiveSmallIntegerField("games planned")
    language = models.CharField(max_length=12)
    conditions = models.JSONField(default=dict)
    lessons = models.BooleanField(default=True, help_text="Models reflect after each game.")
    judge = models.ForeignKey("providers.LanguageModel", models.PROTECT, null=True, blank=True)
    origin = models.CharField(max_length=20, choices=Origin, default=Origin.MODELS)
    public = models.BooleanField(default=False, help_text="Anyone may watch and read the lessons.")
    seed = models.CharField(max_length=80, default=new_token)
    stopped = models.CharField(max_length=200, blank=True, help_text="Why it ended early.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        ordering = ["-created_at"]
        verbose_name = verbose_name_plural = "Word Wolf series"

    def __str__(self) -> str:
        return f"Series {str(self.id)[:8]}"

    def get_absolute_url(self) -> str:
        return reverse("series", args=[self.id])


class SeriesPlayer(models.Model):
    """A model or a person, whatever name it draws in each game."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="players", db_index=False)
    number = models.PositiveSmallIntegerField()
    model = models.ForeignKey("providers.LanguageModel", models.PROTECT, null=True, blank=True)
    visitor = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("series", "number", name="one_player_a_number")]

    def __str__(self) -> str:
        return f"Player {self.number}"


class SeriesGame(models.Model):
    """The lessons are not here: each version is a `reflection` Turn, which never changes."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="games", db_index=False)
    index = models.PositiveSmallIntegerField(help_text="From 1.")
    session = models.OneToOneField(Session, models.CASCADE, related_name="in_series")
    seating = models.JSONField(help_text="Each player's name in this game, in order of number.")

    class Meta:
        ordering = ["index"]
        constraints = [models.UniqueConstraint("series", "index", name="one_game_an_index")]

    def __str__(self) -> str:
        return f"Game {self.index} of {self.series}"

    def name_of(self, player: SeriesPlayer) -> str:
        return self.seating[player.number - 1]
