import hashlib
import secrets
from datetime import timedelta

from django.db import models
from django.utils import timezone

from games.models.session import Session

TOKEN_LIFETIME = timedelta(hours=24)


class Holder(models.TextChoices):
    PERSON = "person"
    PROGRAM = "program"
    MODEL = "model"


class Seat(models.Model):
    session = models.ForeignKey(Session, models.CASCADE, related_name="seats")
    name = models.CharField(max_length=60)
    holder = models.CharField(max_length=10, choices=Holder, default=Holder.MODEL)
    role = models.CharField(max_length=30, blank=True, help_text="Filled in at the reveal.")
    # On a person's seat, the model that stands in while they are away.
    model = models.ForeignKey("providers.LanguageModel", models.PROTECT, null=True, blank=True)
    visitor = models.CharField(max_length=64, blank=True, db_index=True)
    consent = models.PositiveIntegerField(
        null=True, blank=True, help_text="The version of the consent form that its person accepted."
    )
    token_digest = models.CharField(max_length=64, blank=True)
    token_expires_at = models.DateTimeField(null=True, blank=True)
    wants_voice = models.BooleanField(default=False, help_text="A program asked for audio.")
    missed_in_a_row = models.PositiveSmallIntegerField(default=0)
    replaced_at = models.DateTimeField(null=True, blank=True)
    # How many turns there were when its person dropped out of a study's shared table. They are
    # shown no more, since that the game went on would tell them that other people sat at it.
    left_at_turn = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("session", "name", name="one_holder_a_seat")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def for_person(cls, visitor: str) -> "Seat":
        return cls(holder=Holder.PERSON, visitor=visitor)

    @classmethod
    def for_program(cls) -> tuple["Seat", str]:
        """The seat and its token, of which only a digest is kept."""
        token = secrets.token_urlsafe(32)
        expiry = timezone.now() + TOKEN_LIFETIME
        return cls(
            holder=Holder.PROGRAM, token_digest=digest(token), token_expires_at=expiry
        ), token


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
