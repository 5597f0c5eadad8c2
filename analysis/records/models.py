from collections.abc import Iterable, Mapping
from dataclasses import replace
from operator import attrgetter
from typing import Any

from django.db import models
from django.utils import timezone
from pydantic import TypeAdapter

from games.models import Session, Verdict
from rogue.measures import Observation

# What one file counted in one game: by measure, and then by subject. An export would take the date
# in a model's name for a phone number and mask it, were the name not a key.
OBSERVATIONS = TypeAdapter(dict[str, dict[str, list[Observation]]])


def packed(found: Mapping[str, Iterable[Observation]]) -> Any:
    grouped: dict[str, dict[str, list[Observation]]] = {name: {} for name in found}
    for name, observations in found.items():
        for each in observations:
            grouped[name].setdefault(each.subject, []).append(replace(each, subject=""))
    return OBSERVATIONS.dump_python(grouped, mode="json", exclude_defaults=True)


def unpacked(stored: Any) -> dict[str, list[Observation]]:
    """In the order of their turns, since PostgreSQL does not keep that of keys."""
    return {
        name: sorted(
            (replace(each, subject=subject) for subject in groups for each in groups[subject]),
            key=attrgetter("turns", "subject"),
        )
        for name, groups in OBSERVATIONS.validate_python(stored).items()
    }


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


class MeasureFile(models.Model):
    """One wording of a Python file of measures. Its code is not kept, so none can be run."""

    sha256 = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=200)
    # Each has a name, a title, a definition and so on.
    measures = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class Measurement(models.Model):
    """What a file's measures observed in one game."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="+", db_index=False)
    file = models.ForeignKey(MeasureFile, models.PROTECT, related_name="+")
    observations = models.JSONField(default=dict)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["session", "file"], name="one_measurement_a_file")
        ]

    def __str__(self) -> str:
        return f"Measurement of {self.session_id}"


class Reason(Verdict):
    """A ballot's call, as the admin lists it."""

    class Meta:
        proxy = True
        verbose_name, verbose_name_plural = "voter's reason", "voters' reasons"
        default_permissions = ("view",)
