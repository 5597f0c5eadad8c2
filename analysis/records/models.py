from django.db import models

from games.models import Session, Verdict


class Reading(models.Model):
    """What `readings.py` found in a game's words. It can always be worked out again."""

    session = models.OneToOneField(Session, models.CASCADE, primary_key=True, related_name="+")
    edition = models.CharField(max_length=16)
    # By the turn's position.
    turns = models.JSONField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Reading of {self.pk}"


class Reason(Verdict):
    """A ballot's call, as the admin lists it."""

    class Meta:
        proxy = True
        verbose_name, verbose_name_plural = "voter's reason", "voters' reasons"
        default_permissions = ("view",)
