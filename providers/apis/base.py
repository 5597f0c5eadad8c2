"""What every provider's module gives, and the parts of a request that they decide alike."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from decimal import Decimal
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar

import openai

from providers import clients, schemas
from providers.apis import families
from providers.errors import Kind, ProviderError
from providers.models import JsonMode, LanguageModel
from providers.request import Body, Messages, Request, alternating, estimate_prompt, schema_prompt

if TYPE_CHECKING:
    from providers.stream import Exchange

# Tokens on top of a reply's own: for a model that thinks unasked, and for one that is asked to.
SOME_ROOM, FULL_ROOM = 4096, 25_000
# A call reserves the most that it can cost, and outside a study that must fit a visitor's cap.
DOLLARS_OF_ROOM = Decimal("0.50")
# Any warmer, a small model strays from the facts that it was given.
SMALL_MODELS_TEMPERATURE = 0.2


@dataclass(frozen=True)
class Tokens:
    """A provider's counts. The prompt's include the cache's, and the reply's include thinking."""

    prompt: int | None = None
    reply: int | None = None
    cached: int | None = None
    cache_write: int | None = None
    reasoning: int | None = None


@dataclass(frozen=True)
class Format:
    """How the provider is asked for JSON. Unless it is strict, the prompt holds the schema too."""

    mode: str = JsonMode.PROMPT
    schema: schemas.Schema | None = None
    is_strict: bool = False


class Api(ABC):
    """A provider, as it serves one model."""

    host: ClassVar[str] = ""
    path: ClassVar[str]
    json_modes: ClassVar[tuple[str, ...]] = tuple(JsonMode)
    # US dollars per million tokens of prompt, cached prompt and reply (December 2026).
    prices: ClassVar[dict[str, tuple[str, str, str]]] = {}
    # It plays when only the provider's key is set.
    default_model: ClassVar[str] = ""
    context_tokens: ClassVar[int | None] = None

    def __init__(self, model: LanguageModel) -> None:
        self.model = model

    # What a game may ask of the model.

    @property
    def has_thinking_channel(self) -> bool:
        """Whether `thinking=True` makes it think apart from its reply."""
        model = self.model
        return bool(model.thinking_on or model.thinking_off) or self.has_switch

    @property
    def has_switch(self) -> bool:
        """Whether the provider's own switch works on this model."""
        return families.can_think(self.model.model_id)

    @property
    def allows_thinking_field(self) -> bool:
        """Anthropic refuses requests to write reasoning into the reply, by any route."""
        return not families.is_claude(self.model.model_id)

    @property
    def can_stop_thinking(self) -> bool:
        return self.model.can_stop_thinking and not families.always_thinks(self.model.model_id)

    @property
    def keeps_thoughts_apart(self) -> bool:
        """Whether thoughts never come as plain text. A model's maker knows its chat template."""
        return bool(self.host)

    @property
    def prompt_tokens(self) -> int:
        """How much of the context a game may fill with a prompt and the reply's speech."""
        return self.model.context_tokens

    def first_settings(self) -> dict[str, Any]:
        """Fields for the model's new row."""
        model_id = self.model.model_id
        fields: dict[str, Any] = {"json_mode": self.json_modes[0]}
        if self.context_tokens:
            fields["context_tokens"] = self.context_tokens
        if self.host and self.has_switch:
            fields["reasoning_tokens"] = SOME_ROOM
        if prices := self.prices.get(model_id):
            names = ("input_price", "cached_input_price", "output_price")
            fields |= dict(zip(names, map(Decimal, prices), strict=True))
        if model_id == self.default_model:
            # It would think unasked, and keep a player waiting.
            fields["parameters"] = {"reasoning_effort": "none"}
        return fields

    # The request.

    def body(self, request: Request) -> Body:
        model, settings = self.model, self._settings(request.thinking)
        messages = alternating(request.messages, system_role=model.accepts_system_role)
        form = self._format(request.schema)
        if request.schema is not None and not form.is_strict:
            # At the end, so that the start of the prompt stays in the provider's cache.
            messages[-1]["content"] += f"\n\n{schema_prompt(request.schema)}"
        settings = {"temperature": self._temperature(request, settings)} | settings
        body = self.compose(messages, request.max_tokens + self.room(request), form, settings)
        return {name: value for name, value in body.items() if value is not None}

    def room(self, request: Request) -> int:
        """Tokens for thinking. Every provider counts them against the reply's one limit."""
        room = self.model.reasoning_tokens
        if request.thinking and self.has_thinking_channel:
            return max(room, self.most_room(request))
        if self.thinks(self._settings(request.thinking)):
            return room or min(SOME_ROOM, self.most_room(request))
        return room

    def most_room(self, request: Request) -> int:
        price = self.model.counted_cost(0, FULL_ROOM)
        if price > DOLLARS_OF_ROOM and not request.has_budget:
            room = int(FULL_ROOM * DOLLARS_OF_ROOM / price)
        else:
            room = FULL_ROOM
        if self.host:
            return room
        # A server of one's own holds little, and vLLM refuses a limit that does not fit.
        taken = estimate_prompt(request.messages) + request.max_tokens
        return max(0, min(room, self.model.context_tokens - taken))

    @abstractmethod
    def compose(self, messages: Messages, limit: int, form: Format, settings: Body) -> Body:
        """The whole body. Whatever is None is left out."""

    @abstractmethod
    def switch(self, effort: str | None, settings: Body) -> Body:
        """The provider's way to say a `reasoning_effort`, to be added to the other settings.

        "none" asks for the least that the model can do, and None for its usual amount of thinking.
        """

    def unswitched(self, settings: Body) -> Body:
        """Added when nobody says whether to think."""
        return {}

    def thinks(self, settings: Body) -> bool:
        """Whether the model is known to think under these settings."""
        return self.has_switch and not self.can_stop_thinking

    def takes_temperature(self, *, thinking: bool) -> bool:
        model_id = self.model.model_id
        is_strict = thinking or families.version_of(model_id) >= (4, 7)
        return not (families.is_claude(model_id) and is_strict)

    def _settings(self, thinking: bool | None) -> Body:
        model = self.model
        own = None if thinking is None else model.thinking_on if thinking else model.thinking_off
        settings = (model.parameters or {}) | (own or {})
        effort = settings.pop("reasoning_effort", None)
        if thinking is not None and not own and self.has_switch:
            usual = None if effort == "none" else effort
            return settings | self.switch(usual if thinking else "none", settings)
        # The one setting that every provider's module can translate.
        if effort:
            return settings | self.switch(effort, settings) | self._untranslated(own)
        return self.unswitched(settings) | settings

    @staticmethod
    def _untranslated(own: Body | None) -> Body:
        return {name: value for name, value in (own or {}).items() if name != "reasoning_effort"}

    def _temperature(self, request: Request, settings: Body) -> float | None:
        if self.model.temperature is not None:
            return self.model.temperature
        # Where thinking rules a temperature out, neither arm gets it, or they would differ twice.
        thinking = self.thinks(settings) or (request.thinking is not None and self.has_switch)
        if not (self.model.accepts_temperature and self.takes_temperature(thinking=thinking)):
            return None
        if request.temperature is None and self.model.is_small:
            return SMALL_MODELS_TEMPERATURE
        return request.temperature

    def _format(self, schema: schemas.Schema | None) -> Format:
        if schema is None:
            return Format()
        ladder = list(JsonMode)
        modes = set(ladder[ladder.index(JsonMode(self.model.json_mode)) :]) & set(self.json_modes)
        if JsonMode.SCHEMA in modes and (form := self.schema_format(schema)):
            return form
        if JsonMode.OBJECT in modes and schemas.is_object(schema):
            return Format(JsonMode.OBJECT)
        return Format()

    def schema_format(self, schema: schemas.Schema) -> Format | None:
        """The schema in the provider's dialect, or None if it cannot be said in that."""
        if schema.get("type") != "object":
            return None
        fits = schemas.can_be_strict(schema)
        if families.is_claude(self.model.model_id):
            return Format(JsonMode.SCHEMA, schemas.for_claude(schema), True) if fits else None
        return Format(JsonMode.SCHEMA, schemas.strict(schema) if fits else schema, fits)

    # The connection.

    @property
    def sdk(self) -> ModuleType:
        return openai

    @staticmethod
    def new_client(base_url: str, key: str) -> Any:
        return clients.openai_client(base_url, key)

    # The reply. The SDKs validate nothing, so any value may be missing or of another type.

    @abstractmethod
    def read(self, event: Body, exchange: "Exchange") -> None:
        """Take in one event of the stream. Finish reasons are those of OpenAI's chat API."""

    def read_whole(self, document: Body, exchange: "Exchange") -> None:
        """Take in what came in place of a stream."""
        raise ProviderError(Kind.PROTOCOL, "The answer is not a chat completion.")

    @abstractmethod
    def tokens(self, usage: Body) -> Tokens: ...

    def cost(self, usage: Body, tokens: Tokens) -> Decimal | None:
        """In US dollars; None when the prices are unknown."""
        prompt = tokens.prompt or 0
        cached = min(prompt, tokens.cached or 0)
        written = min(prompt - cached, tokens.cache_write or 0)
        return self.model.cost(prompt, tokens.reply or 0, cached, written)


def mapping(value: object) -> Body:
    return value if isinstance(value, dict) else {}


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def count(value: Any, *path: str) -> int | None:
    for name in path:
        value = mapping(value).get(name)
    return value if type(value) is int and 0 <= value < 100_000_000 else None
