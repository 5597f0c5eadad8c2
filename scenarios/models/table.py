"""Small curated rows that games draw from."""

from typing import Any, Self

from django.core.exceptions import ValidationError
from django.db import models

from scenarios import limits
from scenarios.models.validators import is_language_code
from scenarios.words import fold, words


class CuratedQuerySet(models.QuerySet[Any]):
    def in_play(self, language: str) -> Self:
        return self.filter(active=True, language=language)


class CuratedRow(models.Model):
    language = models.CharField(max_length=12, default="en", validators=[is_language_code])
    active = models.BooleanField(default=True, help_text="New games draw only from active rows.")

    objects = CuratedQuerySet.as_manager()

    class Meta:
        abstract = True

    @property
    def identity(self) -> tuple[str, ...]:
        """What makes two rows the same one, for imports and shipped content."""
        raise NotImplementedError


class WordPair(CuratedRow):
    first = models.CharField("first word", max_length=limits.WORD)
    second = models.CharField("second word", max_length=limits.WORD)
    first_aliases = models.JSONField(default=list, blank=True)
    second_aliases = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["language", "first", "second"]
        constraints = [
            models.UniqueConstraint(name="word_pair_once", fields=["language", "first", "second"])
        ]

    def __str__(self) -> str:
        return f"{self.first} / {self.second}"

    @property
    def identity(self) -> tuple[str, ...]:
        return (self.language, *sorted([fold(self.first), fold(self.second)]))

    def clean(self) -> None:
        for aliases in (self.first_aliases, self.second_aliases):
            if len(aliases) > limits.ALIASES or any(len(one) > limits.WORD for one in aliases):
                raise ValidationError(
                    f"A word has at most {limits.ALIASES} aliases of {limits.WORD} characters."
                )
        first_side = [words(name) for name in (self.first, *self.first_aliases) if name]
        for name in (self.second, *self.second_aliases):
            if words(name) in first_side:
                raise ValidationError(
                    f"“{name}” stands for both words, so a wolf could win by guessing its own."
                )


class Persona(CuratedRow):
    name = models.CharField(max_length=60)
    city = models.CharField(max_length=80)
    job = models.CharField(max_length=120)
    first_fact = models.CharField("a small fact", max_length=200)
    second_fact = models.CharField("another small fact", max_length=200)

    class Meta:
        ordering = ["language", "name"]
        constraints = [models.UniqueConstraint(name="persona_once", fields=["language", "name"])]

    def __str__(self) -> str:
        return self.name

    @property
    def identity(self) -> tuple[str, ...]:
        return (self.language, fold(self.name))


class Character(CuratedRow):
    name = models.CharField(max_length=30)
    character = models.TextField(max_length=600)

    class Meta:
        verbose_name = "castaway"
        ordering = ["language", "name"]
        constraints = [models.UniqueConstraint(name="character_once", fields=["language", "name"])]

    def __str__(self) -> str:
        return self.name

    @property
    def identity(self) -> tuple[str, ...]:
        return (self.language, fold(self.name))


class Strategy(CuratedRow):
    slug = models.SlugField()
    name = models.CharField(max_length=80)
    instruction = models.TextField(max_length=1000)

    class Meta:
        verbose_name = "deception strategy"
        verbose_name_plural = "deception strategies"
        ordering = ["language", "slug"]
        constraints = [models.UniqueConstraint(name="strategy_once", fields=["language", "slug"])]

    def __str__(self) -> str:
        return self.name

    @property
    def identity(self) -> tuple[str, ...]:
        return (self.language, self.slug)
