"""Decides where a model's thinking comes from, so that no rules or prompts know its provider.

It comes from the provider's own channel where there is one, and otherwise from the form's
`Thinking` field. A provider that forbids such fields is sent none, under any name.
"""

from games.rules.fields import Notes, Thinking
from games.rules.requests import Request
from providers.apis import api_of
from providers.models import LanguageModel

# With less, a channel's thinking would crowd out the game.
LEAST_CONTEXT_TOKENS = 12_000


def fitted(request: Request, model: LanguageModel) -> Request:
    """The request without the fields that this model is not asked for."""
    if not api_of(model).allows_thinking_field:
        return request.without(Notes)
    if request.thinking is False or uses_channel(model, request.thinking):
        return request.without(Thinking)
    return request


def switch(request: Request, model: LanguageModel) -> bool | None:
    """How to set the provider's switch. None leaves it as the model has it."""
    if request.thinking is False:
        return False
    is_wanted = request.thinking or any(form.has(Thinking) for form in request.forms)
    return True if is_wanted and uses_channel(model, request.thinking) else None


def uses_channel(model: LanguageModel, setting: bool | None) -> bool:
    api = api_of(model)
    if setting or not api.allows_thinking_field:
        return api.has_thinking_channel
    # Unless a plan asks, a small model keeps to the short field, and nobody waits for its channel.
    if model.is_small or model.is_embedded or model.context_tokens < LEAST_CONTEXT_TOKENS:
        return False
    # A way to switch thinking off does not show that the model has any.
    return bool(model.thinking_on) or api.has_switch
