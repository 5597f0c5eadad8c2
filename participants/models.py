from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils import timezone

_DAYS = [MinValueValidator(1), MaxValueValidator(36_500)]


class ConsentFormQuerySet(models.QuerySet["ConsentForm"]):
    def in_force(self, language: str) -> "ConsentForm | None":
        """The newest in this language, or else in the site's own."""
        return (
            self.filter(language=language).first()
            or self.filter(language=settings.LANGUAGE_CODE).first()
        )


class ConsentForm(models.Model):
    """One version of what players are asked. It never changes: an edit is a new row."""

    # Numbered across languages, so that the number alone says which words a person saw.
    version = models.PositiveIntegerField(unique=True, editable=False)
    language = models.CharField(max_length=12)
    title = models.CharField(max_length=120)
    summary = models.TextField(max_length=400, help_text="The few lines on the card.")
    text = models.TextField(
        max_length=20_000,
        help_text="Plain text. A blank line parts paragraphs, and “- ” begins an item of a list. "
        "The retention periods and the contact are shown under it.",
    )
    author = models.ForeignKey(
        "auth.User", models.SET_NULL, null=True, editable=False, related_name="+"
    )
    created_at = models.DateTimeField("made", default=timezone.now, editable=False)

    objects = ConsentFormQuerySet.as_manager()

    class Meta:
        ordering = ["-version"]
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return f"Version {self.version} ({self.language})"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise ValueError("A consent form cannot be changed. Add a version.")
        self.version = (ConsentForm.objects.values_list("version", flat=True).first() or 0) + 1
        super().save(*args, **kwargs)


class Answer(models.TextChoices):
    AGREED = "agreed"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"


class Consent(models.Model):
    """What a browser answered, and to which words. Its latest row is the one that stands."""

    visitor = models.CharField(max_length=64, db_index=True)
    form = models.ForeignKey(ConsentForm, models.PROTECT, related_name="answers")
    answer = models.CharField(max_length=10, choices=Answer)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        ordering = ["-pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.get_answer_display()}: {self.form}"


class Policy(models.Model):
    """The site's one row of rules for people's data."""

    asks_consent = models.BooleanField(
        "ask for consent",
        default=True,
        help_text="Off: nobody is asked, and no new game with a person in it is used in research.",
    )
    contact = models.CharField(
        max_length=300,
        blank=True,
        help_text="Who answers for the data, and how to reach them. Players see it.",
    )
    days_with_consent = models.PositiveIntegerField(
        default=1825, validators=_DAYS, help_text="Older games with people in them are deleted."
    )
    days_without_consent = models.PositiveIntegerField(
        default=30, validators=_DAYS, help_text="The same, for games kept out of research."
    )

    class Meta:
        verbose_name = verbose_name_plural = "data policy"
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return "Data policy"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.pk = 1
        super().save(*args, **kwargs)

    @classmethod
    def get(cls) -> "Policy":
        return cls.objects.first() or cls()

    def clean(self) -> None:
        longer, shorter = self.days_with_consent, self.days_without_consent
        if longer and shorter and shorter > longer:
            cause = "Games without consent cannot be kept longer than games with it."
            raise ValidationError({"days_without_consent": cause})


class Wish(models.TextChoices):
    ERASED = "erased"
    WITHDRAWN = "withdrawn"


class Tombstone(models.Model):
    """That a game or a person was erased, or withdrawn from research. It is kept for good."""

    subject = models.CharField(max_length=32, validators=[RegexValidator(r"^[0-9a-f]{32}\Z")])
    wish = models.CharField(max_length=10, choices=Wish)
    asked_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("subject", "wish", name="one_tombstone_a_wish")]

    def __str__(self) -> str:
        return f"{self.subject} {self.wish}"


class Erasure(models.Model):
    """A game to delete once it has ended, or a deleted one whose last calls may still land."""

    session_id = models.UUIDField(primary_key=True)
    erased_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Erasure of {self.pk}"
