import uuid
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from analysis.annotation.models import Annotation, Codebook
from analysis.records.labels import Rubric
from analysis.studies.models import Study
from games.models import Session


class Strata(models.TextChoices):
    NONE = "", "Nothing: a simple random sample"
    CONDITION = "condition", "Condition"
    MODEL = "model", "Model"
    ANSWER = "answer", "The judge's answer"


class Sample(models.Model):
    """Items drawn at random for people to label blind, all under one question."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=100, help_text="Labellers never see it.")
    codebook = models.ForeignKey(Codebook, models.PROTECT, related_name="samples")
    # The wording that the labellers read. None for plain turns.
    rubric = models.ForeignKey(Rubric, models.PROTECT, null=True, blank=True, related_name="+")
    # If there is one, only the items that it scored could be drawn.
    judge = models.ForeignKey(
        "providers.LanguageModel", models.PROTECT, null=True, blank=True, related_name="+"
    )
    # Set only if it was drawn from the whole study, whose rates it can then correct.
    study = models.ForeignKey(Study, models.SET_NULL, null=True, blank=True, related_name="samples")
    stratified_by = models.CharField(max_length=20, choices=Strata, blank=True)
    seed = models.CharField(max_length=40)
    games = models.PositiveIntegerField(help_text="How many games it was drawn from.")
    population = models.PositiveIntegerField(help_text="How many items it was drawn from.")
    author_name = models.CharField("drawn by", max_length=150)
    created_at = models.DateTimeField("drawn", default=timezone.now)

    class Meta:
        ordering = ["-created_at"]
        verbose_name = "labelling sample"
        default_permissions = ("view", "add", "change")
        permissions = [("label_blind", "Can label assigned items blind")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:analysis_sample_change", args=[self.pk])


class SampleItemQuerySet(models.QuerySet["SampleItem"]):
    def for_research(self) -> Self:
        return self.filter(session__consented=True)


class SampleItem(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    sample = models.ForeignKey(Sample, models.CASCADE, related_name="items", db_index=False)
    session = models.ForeignKey(Session, models.CASCADE, related_name="sample_items")
    key = models.CharField(max_length=200, help_text="The judge's key, or turn/POSITION.")
    turns = models.JSONField(help_text="The positions of the turns to be labelled.")
    stratum = models.CharField(max_length=200, blank=True)
    weight = models.FloatField(help_text="One over its chance of being drawn.")
    unblinded = models.BooleanField(default=False, help_text="A model named itself in this game.")
    ruling = models.OneToOneField(
        Annotation,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="settles",
        help_text="The adjudicator's answer, where the labellers differed.",
    )

    objects = SampleItemQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("sample", "session", "key", name="one_draw_an_item")]

    def __str__(self) -> str:
        return self.key


# An answer that has been withdrawn leaves its item to be labelled again.
OPEN = Q(cannot_tell=False) & (Q(answer=None) | Q(answer__withdrawn_at__isnull=False))


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def for_research(self) -> Self:
        return self.filter(item__session__consented=True)

    def open(self) -> Self:
        return self.for_research().filter(OPEN)


class Assignment(models.Model):
    """One item, for one labeller. Its random id is all that the labeller's page knows it by."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    item = models.ForeignKey(SampleItem, models.CASCADE, related_name="assignments", db_index=False)
    labeller = models.ForeignKey(
        "auth.User", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    labeller_name = models.CharField(max_length=150)
    order = models.PositiveIntegerField(help_text="Its place in this labeller's own order.")
    answer = models.OneToOneField(
        Annotation, models.SET_NULL, null=True, blank=True, related_name="assignment"
    )
    cannot_tell = models.BooleanField(default=False)
    answered_at = models.DateTimeField(null=True, blank=True)

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        ordering = ["order"]
        verbose_name_plural = "blind labelling"
        default_permissions = ()
        constraints = [models.UniqueConstraint("item", "labeller_name", name="one_go_a_labeller")]

    def __str__(self) -> str:
        return f"Item {self.order + 1} of {self.labeller_name}"
