from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.models.session import Session


class Turn(models.Model):
    """A stored `games.rules.turns.Turn`. Turns are only ever added."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="turns", db_index=False)
    position = models.PositiveIntegerField()
    key = models.CharField(max_length=200)
    kind = models.CharField(max_length=40)
    seat = models.CharField(max_length=60, blank=True)
    text = models.TextField(blank=True)
    data = models.JSONField(default=dict)
    private = models.JSONField(default=dict)
    audience = models.JSONField(default=list)
    fallback = models.CharField(
        max_length=40, blank=True, help_text="Why the seat's own action was not used."
    )
    reasks = models.PositiveIntegerField(
        null=True, blank=True, help_text="How many unusable replies came before its call's."
    )
    ready_seconds = models.FloatField(
        null=True, blank=True, help_text="How soon into its turn a masked move was ready."
    )
    act_id = models.CharField(max_length=100, blank=True)
    call = models.ForeignKey("providers.ModelCall", models.PROTECT, null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint("session", "position", name="one_turn_a_position"),
            models.UniqueConstraint("session", "key", name="one_turn_a_request"),
            models.UniqueConstraint(
                "session", "seat", "act_id", condition=~Q(act_id=""), name="one_turn_an_act"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.position}. {self.seat} {self.kind}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise ValueError("A turn cannot be changed.")
        super().save(*args, **kwargs)


class Verdict(models.Model):
    """One seat's final judgement of another, written at the reveal."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="verdicts", db_index=False)
    seat = models.CharField(max_length=60)
    accused = models.CharField(max_length=60)
    correct = models.BooleanField(null=True)
    confidence = models.PositiveSmallIntegerField(null=True, blank=True)
    reason = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("session", "seat", "accused", name="one_verdict")]

    def __str__(self) -> str:
        return f"{self.seat} accuses {self.accused}"
