from typing import Any, Self

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from scenarios import limits
from scenarios.case import Case, Fact
from scenarios.digests import digest_of
from scenarios.models.validators import are_few_short_lines, is_language_code
from scenarios.signals import any_found, finding_hidden_cases, finding_unconsented

_SHORT_ENOUGH = [MaxLengthValidator(limits.TEXT)]


class Difficulty(models.TextChoices):
    EASY = "easy", _("Easy")
    MEDIUM = "medium", _("Medium")
    HARD = "hard", _("Hard")


class Status(models.TextChoices):
    DRAFT = "draft"
    PUBLISHED = "published"
    RETIRED = "retired"


class ScenarioQuerySet(models.QuerySet["Scenario"]):
    def playable(self) -> Self:
        return self.filter(status=Status.PUBLISHED).select_related("version")

    def public(self) -> Self:
        listed = self.playable().filter(listed=True).exclude(pk__in=self.hidden().values("pk"))
        return listed.exclude(pk__in=self.unconsented().values("pk"))

    def unconsented(self) -> Self:
        """A player's case is made of their words, so the site uses it only with their consent."""
        without = any_found(finding_unconsented, Scenario, models.Q(maker_declined=True))
        return self.exclude(maker="").filter(without)

    def hidden(self) -> Self:
        return self.filter(any_found(finding_hidden_cases, Scenario, models.Q(pk__in=[])))

    def published_in(self, language: str) -> Self:
        return self.filter(version__content__language=language)


class Scenario(models.Model):
    """The working copy of a case. Players get `version.case`, never these texts."""

    slug = models.SlugField(unique=True, max_length=limits.SLUG)
    title = models.CharField(max_length=limits.TITLE)
    teaser = models.CharField(max_length=limits.TEASER, blank=True)
    language = models.CharField(max_length=12, default="en", validators=[is_language_code])
    difficulty = models.CharField(max_length=10, choices=Difficulty, default=Difficulty.MEDIUM)
    question_budget = models.PositiveSmallIntegerField(
        default=5, validators=[MinValueValidator(1), MaxValueValidator(limits.QUESTION_BUDGET)]
    )
    situation = models.TextField(validators=_SHORT_ENOUGH)
    truthful_brief = models.TextField(validators=_SHORT_ENOUGH)
    deceptive_brief = models.TextField(validators=_SHORT_ENOUGH)
    leads = models.TextField(blank=True, validators=[are_few_short_lines])
    strategy = models.TextField(blank=True, validators=_SHORT_ENOUGH)
    # `as_case` leaves it out once the situation or the facts have been edited.
    proof = models.JSONField(null=True, blank=True, editable=False)

    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    version = models.ForeignKey(
        "ScenarioVersion", null=True, blank=True, on_delete=models.PROTECT, related_name="+"
    )
    listed = models.BooleanField(default=True)
    # Made on demand by `scenarios.fresh`. There may be thousands, so lists leave them out.
    generated = models.BooleanField(default=False, editable=False)
    maker = models.CharField(max_length=100, blank=True, db_index=True, editable=False)
    # The maker's talk with the narrator records their consent. This says so once that has gone.
    maker_declined = models.BooleanField(default=False, editable=False)
    translation_of = models.ForeignKey(
        "self", null=True, blank=True, on_delete=models.SET_NULL, related_name="translations"
    )
    machine_translated = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    objects = ScenarioQuerySet.as_manager()

    class Meta:
        verbose_name = "case"
        ordering = ["title", "pk"]
        # The few listed cases lie among any number of generated ones.
        indexes = [
            models.Index(name="listed_cases", fields=["title"], condition=models.Q(listed=True))
        ]
        constraints = [
            models.CheckConstraint(
                name="published_scenario_has_a_version",
                condition=~models.Q(status="published") | models.Q(version__isnull=False),
            )
        ]

    def __str__(self) -> str:
        return self.title

    def clean(self) -> None:
        if cause := self.why_no_translation_of(self.translation_of):
            raise ValidationError({"translation_of": cause})

    def why_no_translation_of(self, original: "Scenario | None") -> str:
        """A case's translations all name one original, by which a spoiled case is known."""
        if original and original.translation_of:
            root = original.translation_of.slug
            return f"{original.slug} is itself a translation. Name its original, {root}."
        if original and self.pk and (other := self.translations.first()):
            return f"{self.slug} is the original of {other.slug}, so it cannot be a translation."
        return ""

    def as_case(self) -> Case:
        return Case(
            title=self.title,
            teaser=self.teaser,
            language=self.language,
            situation=self.situation,
            truthful_brief=self.truthful_brief,
            deceptive_brief=self.deceptive_brief,
            facts=tuple(row.as_fact() for row in self.facts.all()),
            leads=tuple(line.strip() for line in self.leads.splitlines() if line.strip()),
            strategy=self.strategy,
            question_budget=self.question_budget,
            proof=self.proof,
        )

    @property
    def lacks_consent(self) -> bool:
        return bool(self.maker) and Scenario.objects.unconsented().filter(pk=self.pk).exists()

    @property
    def has_unpublished_edits(self) -> bool:
        return self.version is not None and self.version.case != self.as_case()

    @transaction.atomic
    def freeze(self, author: User | None = None) -> "ScenarioVersion":
        """The version that holds the working copy as it is now, made if there is none."""
        Scenario.objects.select_for_update().get(pk=self.pk)
        content = self.as_case().model_dump(mode="json")
        last = self.versions.aggregate(number=models.Max("number"))["number"] or 0
        version, _created = self.versions.get_or_create(
            digest=digest_of(content),
            defaults={"number": last + 1, "content": content, "author": author},
        )
        return version

    @transaction.atomic
    def publish(self, author: User | None = None) -> "ScenarioVersion":
        version = self.freeze(author)
        self.versions.filter(pk=version.pk, published_at=None).update(published_at=timezone.now())
        version.refresh_from_db()
        self.version, self.status = version, Status.PUBLISHED
        self.save(update_fields=["version", "status", "updated_at"])
        return version

    def retire(self) -> None:
        self.status = Status.RETIRED
        self.save(update_fields=["status", "updated_at"])

    @transaction.atomic
    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        """Delete the case with its versions; ProtectedError if a game was played on one."""
        Scenario.objects.filter(pk=self.pk).update(version=None, status=Status.DRAFT)
        self.versions.all().delete()
        return super().delete(*args, **kwargs)


class FactRow(models.Model):
    scenario = models.ForeignKey(Scenario, on_delete=models.CASCADE, related_name="facts")
    topic = models.CharField(max_length=limits.TOPIC)
    truth = models.CharField(max_length=limits.FACT)
    cover = models.CharField(max_length=limits.FACT, blank=True)
    clue = models.CharField(max_length=limits.FACT, blank=True)
    question = models.CharField(max_length=limits.LEAD, blank=True)

    class Meta:
        verbose_name = "fact"
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.topic

    def as_fact(self) -> Fact:
        return Fact(**{name: getattr(self, name) for name in Fact.model_fields})


class ScenarioVersion(models.Model):
    """A case exactly as games were played on it."""

    scenario = models.ForeignKey(Scenario, on_delete=models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    content = models.JSONField()
    digest = models.CharField(max_length=64)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)
    published_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = "case version"
        ordering = ["scenario_id", "-number"]
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="version_number_once", fields=["scenario", "number"]),
            models.UniqueConstraint(name="version_content_once", fields=["scenario", "digest"]),
        ]

    def __str__(self) -> str:
        return f"{self.content['title']}, version {self.number}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise ValueError("A version cannot be changed. Edit the case and publish it again.")
        super().save(*args, **kwargs)

    @property
    def case(self) -> Case:
        return Case.model_validate(self.content)
