from typing import Any, Self

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.models import Session
from scenarios.models import Scenario
from scenarios.words import fold, normalized


class Policy(models.Model):
    """The one row that says how strict this site is."""

    for_minors = models.BooleanField(
        "mode for minors",
        default=False,
        help_text="Checks everything that players and models write, against a longer list. "
        "Refuses contact details, closes the watch pages, and keeps every game out of research.",
    )
    endpoint = models.ForeignKey(
        "providers.Endpoint",
        models.SET_NULL,
        null=True,
        blank=True,
        limit_choices_to={"is_embedded": False},
        help_text="One with a /moderations route. Empty means OpenAI's if the site's model is "
        "there, and otherwise the list of terms alone.",
    )
    model_id = models.CharField("model ID", max_length=300, default="omni-moderation-latest")

    class Meta:
        verbose_name = verbose_name_plural = "moderation policy"
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return "Moderation policy"

    @classmethod
    def load(cls) -> Self:
        return cls.objects.select_related("endpoint").first() or cls(pk=1)


class Term(models.Model):
    text = models.CharField(
        max_length=60,
        help_text="A word or phrase. End it with * to match any ending. Case, accents, doubled "
        "or spaced letters and digits for letters make no difference.",
    )
    language = models.CharField(
        max_length=12, blank=True, help_text="A code such as it. Empty means every language."
    )
    minors_only = models.BooleanField("only in the mode for minors", default=False)

    class Meta:
        ordering = ["language", "text"]
        verbose_name = "blocked term"
        constraints = [models.UniqueConstraint("text", "language", name="one_term_a_language")]

    def __str__(self) -> str:
        return self.text

    def clean(self) -> None:
        if len(normalized("NFKD", fold(self.text))) < 3:
            raise ValidationError({"text": "A term needs at least three letters."})


class Standing(models.TextChoices):
    CLEAR = "clear", "Passed the checks"
    REPORTED = "reported", "Reported, still shown"
    HELD = "held", "Hidden until reviewed"
    APPROVED = "approved"
    REMOVED = "removed"


WAITING = (Standing.REPORTED, Standing.HELD)
HIDDEN = (Standing.HELD, Standing.REMOVED)

Subject = Session | Scenario


def about(subject: Subject) -> dict[str, Any]:
    return {"session" if isinstance(subject, Session) else "scenario": subject}


class ReviewQuerySet(models.QuerySet["Review"]):
    def waiting(self) -> Self:
        """A report that came after a decision waits too, and the decision stands meanwhile."""
        since = Report.objects.filter(
            review=models.OuterRef("pk"), created_at__gt=models.OuterRef("changed_at")
        )
        return self.filter(models.Q(standing__in=WAITING) | models.Exists(since))


class Review(models.Model):
    """Whether a game, or a case, may be shown to those who had no part in it."""

    session = models.OneToOneField(Session, models.CASCADE, null=True, related_name="+")
    scenario = models.OneToOneField(Scenario, models.CASCADE, null=True, related_name="+")
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.CLEAR)
    screened = models.BooleanField(default=False, help_text="Today's checks have read all of it.")
    flagged_for = models.CharField(max_length=300, blank=True)
    moderator = models.ForeignKey("auth.User", models.SET_NULL, null=True, related_name="+")
    changed_at = models.DateTimeField("changed", auto_now=True)

    objects = ReviewQuerySet.as_manager()

    class Meta:
        ordering = ["-changed_at"]
        verbose_name = "reported game or case"
        verbose_name_plural = "moderation queue"
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return str(self.subject)

    @property
    def subject(self) -> Subject:
        subject = self.session or self.scenario
        assert subject is not None
        return subject


class Reason(models.TextChoices):
    ABUSE = "abuse", _("Hate, threats or bullying")
    SEXUAL = "sexual", _("Sexual content")
    PRIVATE = "private", _("Someone’s personal details")
    OTHER = "other", _("Something else")


class Report(models.Model):
    """A visitor's complaint. It does not say whose."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="reports")
    reason = models.CharField(max_length=10, choices=Reason, default=Reason.ABUSE)
    note = models.TextField(max_length=500, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return self.get_reason_display()
