from functools import lru_cache
from typing import Any

from django.db import models

from scenarios import limits
from scenarios.generator import Theme
from scenarios.models.table import CuratedRow


class ThemeRow(CuratedRow):
    """A site's copy of a generator's `Theme`, which explains and validates each field."""

    slug = models.SlugField("short name", max_length=40)
    titles = models.JSONField(default=list)
    teaser = models.CharField(max_length=limits.TEASER)
    openings = models.JSONField(default=list)
    job = models.CharField(max_length=80)
    notes = models.CharField(max_length=80)
    deed = models.CharField(max_length=80)
    penalty = models.CharField(max_length=80)
    loot = models.CharField(max_length=40)
    suspects = models.JSONField(default=list)
    places = models.JSONField(default=list)
    events = models.JSONField(default=list)
    things = models.JSONField(default=list)
    remarks = models.JSONField(default=list)
    asides = models.JSONField(default=list)

    class Meta:
        verbose_name = "theme"
        ordering = ["slug", "language"]
        constraints = [models.UniqueConstraint(name="theme_once", fields=["language", "slug"])]

    def __str__(self) -> str:
        return f"{self.slug} ({self.language})"

    @property
    def identity(self) -> tuple[str, ...]:
        return (self.language, self.slug)

    def as_theme(self) -> Theme:
        values = (getattr(self, name) for name in Theme.model_fields)
        return _validated(*(tuple(each) if isinstance(each, list) else each for each in values))


@lru_cache(maxsize=1000)
def _validated(*values: Any) -> Theme:
    """Cached, since every new case reads all the themes."""
    return Theme.model_validate(dict(zip(Theme.model_fields, values, strict=True)))
