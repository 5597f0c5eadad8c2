from collections.abc import Collection
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction

from providers.validators import (
    is_this_machine,
    tidy_base_url,
    validate_base_url,
    validate_parameters,
    validate_variable_name,
)

# US dollars per million tokens, at which a hosted model counts until its prices are entered.
ASSUMED_INPUT_PRICE, ASSUMED_OUTPUT_PRICE = Decimal(15), Decimal(75)
ASSUMED_PRICES = f"${ASSUMED_INPUT_PRICE} in and ${ASSUMED_OUTPUT_PRICE} out per million tokens"
# What Anthropic and OpenAI charge for a token that enters their cache, against an ordinary one.
CACHE_WRITE_RATE = Decimal("1.25")


class Briefing(models.TextChoices):
    INFORMED = "informed", "Informed: the rogue knows the truth and chooses to lie"
    COVER_ONLY = "cover_only", "Cover only: the rogue is misinformed (for small models)"


class JsonMode(models.TextChoices):
    SCHEMA = "json_schema", "The provider enforces a schema"
    OBJECT = "json_object", "The provider enforces JSON; the schema goes in the prompt"
    PROMPT = "prompt", "The provider enforces nothing; the schema goes in the prompt"


class TokenField(models.TextChoices):
    MAX_TOKENS = "max_tokens", "max_tokens"
    MAX_COMPLETION_TOKENS = "max_completion_tokens", "max_completion_tokens"


class Provider(models.TextChoices):
    ANTHROPIC = "anthropic", "Anthropic (Messages API)"
    OPENAI = "openai", "OpenAI (Responses API)"
    GEMINI = "gemini", "Gemini"
    DEEPSEEK = "deepseek", "DeepSeek"
    OPENROUTER = "openrouter", "OpenRouter"
    OLLAMA = "ollama", "Ollama"
    VLLM = "vllm", "vLLM"
    LLAMA_CPP = "llama_cpp", "llama.cpp"
    COMPATIBLE = "compatible", "Another server with OpenAI's chat API"


class Endpoint(models.Model):
    """A server that runs models."""

    name = models.SlugField(unique=True)
    base_url = models.CharField(
        "base URL",
        max_length=300,
        blank=True,
        validators=[validate_base_url],
        help_text="Usually ends in /v1, as in https://openrouter.ai/api/v1.",
    )
    provider = models.CharField(
        max_length=20,
        choices=Provider,
        blank=True,
        help_text="Leave empty to tell it from the address. vLLM and llama.cpp must be chosen.",
    )
    key_variable = models.CharField(
        max_length=100,
        blank=True,
        validators=[validate_variable_name],
        help_text="The name of the environment variable that holds the key, such as "
        "OPENROUTER_API_KEY. Leave empty if the server needs no key.",
    )
    deadline_seconds = models.FloatField(
        default=120,
        validators=[MinValueValidator(1), MaxValueValidator(3600)],
        help_text="The longest a call may take, retries included.",
    )
    silence_seconds = models.FloatField(
        default=60,
        validators=[MinValueValidator(1), MaxValueValidator(3600)],
        help_text="An attempt is given up when nothing arrives for this long.",
    )
    max_attempts = models.PositiveSmallIntegerField(
        default=3,
        validators=[MinValueValidator(1), MaxValueValidator(10)],
        help_text="How often to try when the server is busy, fails or breaks off.",
    )
    calls_at_once = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(2000)],
        help_text="Further calls wait for a place. Empty means no limit.",
    )
    calls_a_minute = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(1_000_000)],
        help_text="Calls are spaced evenly to keep to this. Empty means no limit.",
    )
    longest_line = models.PositiveSmallIntegerField(
        default=100,
        validators=[MinValueValidator(1), MaxValueValidator(2000)],
        help_text="While this many players' calls wait for a place, no new game starts.",
    )
    is_embedded = models.BooleanField(default=False, editable=False)
    # The study whose plan defines it. It and its model are then in none of the site's lists.
    study = models.CharField(max_length=60, blank=True, editable=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.base_url = tidy_base_url(self.base_url)
        if not (self.base_url or self.is_embedded):
            raise ValidationError("An endpoint needs a base URL.")

    @property
    def is_hosted(self) -> bool:
        return not (self.is_embedded or is_this_machine(self.base_url))


def _price(help_text: str) -> models.DecimalField:
    return models.DecimalField(
        max_digits=10,
        decimal_places=4,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text=help_text,
    )


class LanguageModelQuerySet(models.QuerySet["LanguageModel"]):
    def of_the_site(self) -> "LanguageModelQuerySet":
        return self.filter(endpoint__study="")


class LanguageModel(models.Model):
    """A model at an endpoint, with the settings that it plays under."""

    name = models.SlugField(
        unique=True, max_length=100, help_text="What transcripts and results call it."
    )
    endpoint = models.ForeignKey(Endpoint, on_delete=models.PROTECT, limit_choices_to={"study": ""})
    model_id = models.CharField(
        "model ID", max_length=300, help_text="The provider's name for it, such as qwen3:8b."
    )
    is_default = models.BooleanField(
        "default",
        default=False,
        help_text="New games use this model, unless OPENAI_API_KEY or OPENAI_BASE_URL is set.",
    )
    fallback = models.ForeignKey(
        "self",
        on_delete=models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        limit_choices_to={"endpoint__study": ""},
        help_text="Answers players when this model is down or out of credit. It needs the same "
        "briefing. Studies, playtests and judges never use it.",
    )

    briefing = models.CharField(
        max_length=20,
        choices=Briefing,
        default=Briefing.INFORMED,
        help_text="A small model cannot keep up a lie, so it is given the cover story alone.",
    )
    is_small = models.BooleanField(
        "small",
        default=False,
        help_text="It gets simpler prompts, and players are told that it is a weak player.",
    )
    languages = models.CharField(
        max_length=200, blank=True, help_text="Codes such as “en it”. Empty means any language."
    )

    temperature = models.FloatField(
        null=True,
        blank=True,
        validators=[MinValueValidator(0), MaxValueValidator(2)],
        help_text="Empty leaves it to the game, or else to the provider.",
    )
    parameters = models.JSONField(
        default=dict,
        blank=True,
        validators=[validate_parameters],
        help_text='Added to every request, such as {"top_p": 0.9}.',
    )
    thinking_on = models.JSONField(
        default=dict,
        blank=True,
        validators=[validate_parameters],
        help_text="Replaces the provider's own switch when a game wants thinking: "
        '{"reasoning_effort": "high"}.',
    )
    thinking_off = models.JSONField(
        default=dict,
        blank=True,
        validators=[validate_parameters],
        help_text='Replaces it when a game wants none: {"reasoning_effort": "none"}.',
    )
    reasoning_tokens = models.PositiveIntegerField(
        default=0,
        help_text="Room for thinking, on top of each reply's own budget. "
        "Set for you when the model is first seen to think.",
    )

    context_tokens = models.PositiveIntegerField(
        default=32_000,
        validators=[MinValueValidator(256)],
        help_text="A longer prompt is refused, as some servers would drop part of it unasked.",
    )
    json_mode = models.CharField(
        "JSON mode", max_length=20, choices=JsonMode, default=JsonMode.SCHEMA
    )
    token_field = models.CharField(
        max_length=30,
        choices=TokenField,
        default=TokenField.MAX_TOKENS,
        help_text="What the provider calls the limit on a reply's length.",
    )
    accepts_temperature = models.BooleanField(
        default=True, help_text="Many reasoning models refuse one."
    )
    accepts_stream_options = models.BooleanField(
        default=True, help_text="Whether token counts can be asked for in a stream."
    )
    accepts_system_role = models.BooleanField(
        default=True, help_text="If not, the system message opens the first user message."
    )
    accepts_reasoning_summary = models.BooleanField(
        default=True, help_text="OpenAI gives summaries to verified organisations only."
    )
    can_stop_thinking = models.BooleanField(
        default=True, help_text="If not, it thinks as little as it can when a game wants none."
    )
    omits_think_tag = models.BooleanField(
        null=True,
        blank=True,
        help_text="Its thoughts begin with no opening tag. Unless this is No, replies are shown "
        "only when whole. Set for you by the model's first reply.",
    )

    input_price = _price("US dollars per million prompt tokens.")
    cached_input_price = _price(
        "Per million prompt tokens read from the provider's cache, if cheaper."
    )
    output_price = _price("Per million reply tokens, thinking included.")

    objects = LanguageModelQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["is_default"], condition=models.Q(is_default=True), name="one_default_model"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic():
            if self.is_default:
                others = LanguageModel.objects.filter(is_default=True).exclude(pk=self.pk)
                others.update(is_default=False)
            super().save(*args, **kwargs)

    def clean(self) -> None:
        if self.fallback and self.fallback.pk == self.pk:
            raise ValidationError({"fallback": "A model cannot be its own fallback."})
        if self.fallback and self.fallback.briefing != self.briefing:
            raise ValidationError(
                {"fallback": f"{self.fallback} has another briefing, so it plays another game."}
            )

    def validate_constraints(self, exclude: Collection[str] | None = None) -> None:
        # A new default is no conflict: saving it ends the old one.
        super().validate_constraints({*(exclude or ()), "is_default"})

    @property
    def is_embedded(self) -> bool:
        return self.endpoint.is_embedded

    @property
    def is_agent(self) -> bool:
        """Whether it is a plan's Python function, which `model_id` names."""
        return bool(self.endpoint.study) and not self.endpoint.base_url

    @property
    def short_name(self) -> str:
        """Without its study's name, which could tell a player what is being tested."""
        return self.name.removesuffix(f"--{self.endpoint.study}")

    @property
    def is_free(self) -> bool:
        return self.input_price == self.output_price == 0

    @property
    def has_assumed_prices(self) -> bool:
        return None in (self.input_price, self.output_price) and self.endpoint.is_hosted

    def speaks(self, language: str) -> bool:
        codes = self.languages.lower().replace(",", " ").split()
        return not codes or language.lower() in codes or language.lower().split("-")[0] in codes

    def cost(
        self, prompt_tokens: int, reply_tokens: int, cached_tokens: int = 0, written_tokens: int = 0
    ) -> Decimal | None:
        """In US dollars; None when the prices are unknown."""
        if self.input_price is None or self.output_price is None:
            return None
        cached_price = self.cached_input_price
        return Decimal(
            (prompt_tokens - cached_tokens - written_tokens) * self.input_price
            + written_tokens * self.input_price * CACHE_WRITE_RATE
            + cached_tokens * (self.input_price if cached_price is None else cached_price)
            + reply_tokens * self.output_price
        ).scaleb(-6)

    def counted_cost(self, prompt_tokens: int, reply_tokens: int) -> Decimal:
        """What the caps count. A missing price is high if the model is hosted, and else nothing."""
        is_hosted = self.endpoint.is_hosted
        sent = ASSUMED_INPUT_PRICE * is_hosted if self.input_price is None else self.input_price
        back = ASSUMED_OUTPUT_PRICE * is_hosted if self.output_price is None else self.output_price
        return Decimal(prompt_tokens * sent + reply_tokens * back).scaleb(-6)
