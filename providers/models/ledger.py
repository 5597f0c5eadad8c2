from django.db import models

from providers.errors import Kind
from providers.models.catalogue import LanguageModel
from rogue_common import database_time


class ModelCallQuerySet(models.QuerySet["ModelCall"]):
    def in_flight(self) -> "ModelCallQuerySet":
        return self.filter(held_until__gt=database_time.now())


class ModelCall(models.Model):
    """The ledger: one row for each request, written before it is sent and completed after."""

    OK = "ok"
    CANCELLED = "cancelled"
    # It is in flight, or its process died.
    UNFINISHED = "unfinished"
    # These say nothing of the model or its provider.
    NO_RESULT = (CANCELLED, UNFINISHED)
    OUTCOMES = {outcome: outcome.replace("_", " ") for outcome in (OK, *NO_RESULT, *map(str, Kind))}

    owner = models.CharField(max_length=100, db_index=True)
    purpose = models.CharField(max_length=100)
    # Speech and transcription have none.
    model = models.ForeignKey(
        LanguageModel, on_delete=models.PROTECT, null=True, blank=True, related_name="calls"
    )
    stands_in_for = models.ForeignKey(
        LanguageModel,
        on_delete=models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        help_text="The seat's own model, when this call went to its fallback.",
    )
    base_url = models.CharField("base URL", max_length=300, blank=True)
    served_by = models.TextField(blank=True, help_text="The model that the provider named.")
    weights = models.CharField(
        max_length=64, blank=True, help_text="The SHA-256 of the embedded model's file."
    )
    attempt = models.PositiveSmallIntegerField(default=1)
    outcome = models.CharField(max_length=20, choices=OUTCOMES, default=OK)
    error = models.TextField(blank=True)

    # Text, because JSONB would reorder the keys. One of the two is set: see `history.request_of`.
    request = models.TextField()
    request_parts = models.TextField(blank=True)
    # What a report counts, kept apart so that it need not read every prompt. Null until recorded.
    settings = models.JSONField(null=True, blank=True, help_text="The request without its words.")
    adjustments = models.JSONField(
        null=True, blank=True, help_text="How the request was fitted to the model's provider."
    )
    shortened = models.BooleanField(
        null=True, blank=True, help_text="Old turns were left out to fit the model's context."
    )
    reply = models.TextField(blank=True)
    reasoning = models.TextField(blank=True)
    raw_reply = models.TextField(blank=True, help_text="As it arrived, if it held tags or tokens.")
    repairs = models.CharField(
        max_length=100, blank=True, help_text="How the reply was cut or mended before it was used."
    )
    finish_reason = models.CharField(max_length=40, blank=True)

    prompt_tokens = models.PositiveIntegerField(null=True, blank=True)
    cached_tokens = models.PositiveIntegerField(null=True, blank=True)
    cache_write_tokens = models.PositiveIntegerField(null=True, blank=True)
    reply_tokens = models.PositiveIntegerField(null=True, blank=True)
    reasoning_tokens = models.PositiveIntegerField(null=True, blank=True)
    tokens_estimated = models.BooleanField(
        default=False, help_text="The provider sent no counts, so they are judged from length."
    )
    cost = models.DecimalField(
        "cost (US$)", max_digits=16, decimal_places=10, null=True, blank=True
    )
    counted = models.BigIntegerField(
        null=True, blank=True, help_text="Billionths of a dollar, against the caps or a budget."
    )
    # While it is in flight: the billionths and tokens that it holds in each scope, and its lease.
    held = models.JSONField(null=True, blank=True)
    held_until = models.DateTimeField(null=True, blank=True)

    started_at = models.DateTimeField()
    first_token_ms = models.PositiveIntegerField("first token (ms)", null=True, blank=True)
    duration_ms = models.PositiveIntegerField("duration (ms)", default=0)

    objects = ModelCallQuerySet.as_manager()

    class Meta:
        indexes = [
            # It holds all that the spending page reads, which so never touches a prompt.
            models.Index(
                fields=[
                    *("started_at", "model", "outcome", "stands_in_for"),
                    *("first_token_ms", "prompt_tokens", "reply_tokens", "cost"),
                ],
                name="calls_by_time",
            ),
            models.Index(
                fields=["held_until"],
                condition=models.Q(held_until__isnull=False),
                name="calls_in_flight",
            ),
        ]

    def __str__(self) -> str:
        return f"Call {self.pk}"
