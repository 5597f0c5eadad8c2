"""Stand-ins for real providers: servers on loopback that refuse what the real ones refuse.

    with Anthropic() as claude:
        model = claude.add_model()
        claude.script("Hello.", Say("I was in the", ending=Ending.REFUSAL), Trouble.BUSY)

They follow each provider's documentation, SDK and reported errors as of December 2026, and not
Rogue's code: change one only to bring it closer to the provider. Unscripted, they fill in any form.
"""

from tests.support.providers.anthropic import Anthropic
from tests.support.providers.base import THOUGHTS, Ending, Say, StandIn, Trouble
from tests.support.providers.deepseek import DeepSeek
from tests.support.providers.gemini import Gemini
from tests.support.providers.local import LlamaCpp, Ollama, Vllm
from tests.support.providers.openai import OpenAI
from tests.support.providers.openrouter import OpenRouter

HOSTED = (Anthropic, OpenAI, Gemini, DeepSeek, OpenRouter)
LOCAL = (Ollama, Vllm, LlamaCpp)

__all__ = [
    "HOSTED",
    "LOCAL",
    "THOUGHTS",
    "Anthropic",
    "DeepSeek",
    "Ending",
    "Gemini",
    "LlamaCpp",
    "Ollama",
    "OpenAI",
    "OpenRouter",
    "Say",
    "StandIn",
    "Trouble",
    "Vllm",
]
