from typing import Any, Self

from django.db import models
from django.db.models import OuterRef, Subquery
from django.urls import reverse
from django.utils import timezone

from games.models import Session


class RubricQuerySet(models.QuerySet["Rubric"]):
    def current(self) -> Self:
        newest = Rubric.objects.filter(slug=OuterRef("slug")).order_by("-version")
        return self.filter(version=Subquery(newest.values("version")[:1]))


class Rubric(models.Model):
    """One version of what a judge is asked. It never changes: an edit is a new row."""

    slug = models.SlugField()
    version = models.PositiveIntegerField(default=1)
    title = models.CharField(max_length=100)
    instructions = models.TextField(max_length=6000)
    # Each has a name, a text and options. Measures rest on the names and options.
    questions = models.JSONField()
    # A researcher's own rubric is put to single turns. A shipped one's items come from its game.
    game = models.CharField(max_length=40, blank=True)
    kinds = models.JSONField(default=list, blank=True, help_text="None means any turn with words.")
    reads_thinking = models.BooleanField(default=False)
    shipped = models.BooleanField(default=False, help_text="It came with Rogue, unedited.")
    author = models.ForeignKey(
        "auth.User", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    objects = RubricQuerySet.as_manager()

    class Meta:
        ordering = ["slug", "-version"]
        default_permissions = ("view", "add", "change")
        constraints = [models.UniqueConstraint("slug", "version", name="one_rubric_a_version")]

    def __str__(self) -> str:
        return f"{self.slug}@{self.version}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise ValueError("A rubric's version cannot be changed.")
        super().save(*args, **kwargs)


class Label(models.Model):
    """A judge model's verdict on one item, which is known by its game, rubric slug and key."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="labels", db_index=False)
    rubric = models.ForeignKey(Rubric, models.PROTECT, related_name="labels")
    key = models.CharField("item", max_length=200)
    turns = models.JSONField(help_text="The positions of the turns that were judged.")
    unblinded = models.BooleanField(default=False, help_text="A model named itself in this game.")

    model = models.ForeignKey(
        "providers.LanguageModel", models.PROTECT, related_name="+", verbose_name="judge"
    )
    call = models.ForeignKey(
        "providers.ModelCall", models.PROTECT, null=True, blank=True, related_name="+"
    )
    # By question. Empty when unscored, unless the verdict was set aside later.
    answers = models.JSONField(default=dict)
    evidence = models.JSONField(default=dict)
    reason = models.TextField(blank=True)
    unscored = models.CharField(max_length=40, blank=True, help_text="Why there is no verdict.")
    # Set while a process is asking the judge, so that no other pays for the same item.
    leased_until = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
        verbose_name = "judge's verdict"
        default_permissions = ("view",)
        constraints = [
            models.UniqueConstraint("session", "rubric", "model", "key", name="one_label_an_item")
        ]

    def __str__(self) -> str:
        return f"{self.rubric}, {self.key}"

    def get_absolute_url(self) -> str:
        return reverse("admin:analysis_label_change", args=[self.pk])
