import uuid
from decimal import Decimal

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models


def site_languages() -> list[tuple[str, str]]:
    return list(settings.LANGUAGES)


class Kiosk(models.Model):
    """One browser that strangers use in turn. Deleting the row makes it an ordinary one again."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=60, help_text="Such as “Left tablet”. Only you see it.")
    language = models.CharField(
        max_length=12, choices=site_languages, default="en", help_text="Each visitor starts in it."
    )
    idle_seconds = models.PositiveSmallIntegerField(
        default=90,
        validators=[MinValueValidator(30), MaxValueValidator(3600)],
        help_text="A visitor who does nothing for this long is forgotten. "
        "The last 15 seconds are counted down on the screen.",
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Listener(models.TextChoices):
    BROWSER = "browser", "The player's browser, which may send the audio to its maker"
    ENDPOINT = "endpoint", "The speech endpoint"
    NOBODY = "nobody", "Nobody: no microphone button"


class Dictation(models.Model):
    """The one row that says how a spoken question becomes text."""

    listener = models.CharField(
        "who transcribes", max_length=10, choices=Listener, default=Listener.BROWSER
    )
    model = models.CharField(
        max_length=100,
        default="gpt-transcribe",
        help_text="Asked for at /audio/transcriptions of ROGUE_VOICE_URL, or else of the chat "
        "endpoint in the environment.",
    )
    price = models.DecimalField(
        max_digits=8,
        decimal_places=4,
        default=Decimal("0.01"),
        validators=[MinValueValidator(0)],
        help_text="US dollars a minute, counted against the caps if the endpoint needs a key.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "asking by voice"
        default_permissions = ("change",)

    def __str__(self) -> str:
        return "Asking by voice"

    @classmethod
    def get(cls) -> "Dictation":
        return cls.objects.first() or cls(pk=1)
