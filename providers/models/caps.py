from decimal import Decimal
from typing import Any

from django.core.validators import MinValueValidator
from django.db import models


def _dollars(label: str, default: int, help_text: str) -> models.DecimalField:
    return models.DecimalField(
        label,
        max_digits=10,
        decimal_places=2,
        null=True,
        blank=True,
        default=Decimal(default),
        validators=[MinValueValidator(0)],
        help_text=help_text,
    )


class Caps(models.Model):
    """The site's one row of caps, and its pause switch. Until it is saved, the defaults hold."""

    paused = models.BooleanField(
        default=False,
        help_text="No game starts and no model is called. Games under way wait, and then go on.",
    )
    notice = models.CharField(
        max_length=300, blank=True, help_text="Shown to players during a pause."
    )
    daily_dollars = _dollars("dollars a day", 5, "US dollars, for all but studies with a budget.")
    daily_tokens = models.PositiveBigIntegerField(
        "tokens a day",
        null=True,
        blank=True,
        default=10_000_000,
        help_text="This also bounds a model on this machine, until its prices are set to 0.",
    )
    visitor_dollars = _dollars("dollars a visitor", 1, "US dollars a day.")
    visitor_tokens = models.PositiveBigIntegerField(
        "tokens a visitor", null=True, blank=True, default=1_000_000, help_text="Tokens a day."
    )
    speech_price = models.DecimalField(
        max_digits=10,
        decimal_places=2,
        default=Decimal(30),
        validators=[MinValueValidator(0)],
        help_text="US dollars per million characters, at a speech endpoint that needs a key.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "caps and pause"

    def __str__(self) -> str:
        return "Caps and pause"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.pk, kwargs["force_insert"] = 1, False
        super().save(*args, **kwargs)


class Tally(models.Model):
    """What the site, or one payer, has used in a day. A call in flight counts at its most."""

    SITE = ""

    day = models.DateField()
    payer = models.CharField(max_length=32, blank=True)
    # Of a dollar, since SQLite would add decimals as floats.
    billionths = models.BigIntegerField(default=0)
    tokens = models.BigIntegerField(default=0)
    refused_at = models.DateTimeField(null=True, blank=True)
    refused_by = models.CharField(max_length=20, blank=True, help_text="A field of the caps.")

    class Meta:
        verbose_name = verbose_name_plural = "spending"
        default_permissions = ["view"]
        constraints = [models.UniqueConstraint("day", "payer", name="one_tally_a_day")]

    def __str__(self) -> str:
        return f"{self.day} {self.payer or 'site'}"


class Bill(models.Model):
    """Says that a payer shares the cost of an owner's calls."""

    owner = models.CharField(max_length=100, db_index=True)
    payer = models.CharField(max_length=32)
    opened_on = models.DateField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.owner
