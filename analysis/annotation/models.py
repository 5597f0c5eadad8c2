import uuid
from typing import Any, Self

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from games.models import Session

LONGEST_NOTE = 4000

FROM_A_SAMPLE = Q(blind=True) | Q(settles__isnull=False)


class Codebook(models.Model):
    """Labels that belong together. With a rubric and a question, they are that judge's options."""

    slug = models.SlugField(unique=True, help_text="Its name in spreadsheets and exports.")
    title = models.CharField(max_length=200)
    instructions = models.TextField(blank=True, max_length=10_000)
    rubric = models.SlugField(blank=True)
    question = models.CharField(max_length=100, blank=True)

    class Meta:
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title

    @property
    def is_in_use(self) -> bool:
        return bool(self.pk) and Annotation.objects.filter(code__codebook=self).exists()


class Code(models.Model):
    codebook = models.ForeignKey(Codebook, models.CASCADE, related_name="codes")
    name = models.CharField(max_length=100)
    description = models.TextField(blank=True, max_length=2000)
    order = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["order", "pk"]
        # Whoever may see or change a codebook may see or change its codes.
        default_permissions = ()
        constraints = [models.UniqueConstraint("codebook", "name", name="one_code_a_name")]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        same = Code.objects.filter(pk=self.pk, codebook=self.codebook_id, name=self.name)
        if self.is_in_use and not same.exists():
            raise ValueError("A code that is in use keeps its name and its codebook.")
        super().save(*args, **kwargs)

    @property
    def is_in_use(self) -> bool:
        """A withdrawn annotation counts, as its history names the code."""
        return bool(self.pk) and self.annotations.exists()


class Source(models.TextChoices):
    PERSON = "person", "A person"
    MODEL = "model", "A model"


class AnnotationQuerySet(models.QuerySet["Annotation"]):
    def current(self) -> Self:
        return self.filter(withdrawn_at=None)

    def by_people(self) -> Self:
        return self.filter(source=Source.PERSON)

    def withdraw(self, by: str) -> int:
        """How many were still current. An edit withdraws the row that it replaces."""
        return self.current().update(withdrawn_at=timezone.now(), withdrawn_by=by)


class Annotation(models.Model):
    """A label, a note or both, on a game, a turn or a span. It changes only by being withdrawn."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    session = models.ForeignKey(
        Session, models.CASCADE, related_name="annotations", verbose_name="game"
    )
    position = models.PositiveIntegerField("turn", null=True, blank=True)
    # Code points of Turn.text, as in text[start:end].
    start = models.PositiveIntegerField(null=True, blank=True)
    end = models.PositiveIntegerField(null=True, blank=True)
    item = models.CharField(max_length=200, blank=True, help_text="A judge's key for the item.")

    code = models.ForeignKey(
        Code, models.PROTECT, null=True, blank=True, related_name="annotations"
    )
    note = models.TextField(blank=True, max_length=LONGEST_NOTE)

    author = models.ForeignKey(
        "auth.User", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    author_name = models.CharField(max_length=150)
    # No default: nothing becomes a person's label by omission.
    source = models.CharField("made by", max_length=10, choices=Source)
    blind = models.BooleanField(default=False, help_text="An answer given in blind labelling.")
    imported_by = models.CharField(
        max_length=150, blank=True, help_text="Who brought it in from a spreadsheet."
    )
    created_at = models.DateTimeField("made", default=timezone.now, db_index=True)
    withdrawn_at = models.DateTimeField(null=True, blank=True)
    withdrawn_by = models.CharField(max_length=150, blank=True)
    replaces = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="replacements"
    )

    objects = AnnotationQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]
        default_permissions = ("view", "add")
        permissions = [("import_annotation", "Can import labels from a spreadsheet")]
        constraints = [
            models.CheckConstraint(
                condition=Q(start=None, end=None)
                | Q(position__isnull=False, start__isnull=False, end__isnull=False)
                & Q(start__lt=F("end")),
                name="a_span_lies_in_a_turn",
            ),
            models.CheckConstraint(
                condition=Q(source__in=Source.values) & ~Q(author_name=""),
                name="an_annotation_has_an_author",
            ),
        ]

    def __str__(self) -> str:
        # The admin prints this wherever a deletion is refused, so it must not tell the label.
        return f"Annotation {str(self.id)[:8]}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        changed = set(kwargs.get("update_fields") or ["everything"])
        if not self._state.adding and changed - {"withdrawn_at", "withdrawn_by"}:
            raise ValueError("An annotation cannot be changed: withdraw or replace it.")
        super().save(*args, **kwargs)
