"""One module for each provider: how it is asked, and how its answers are read."""

from urllib.parse import urlsplit

from providers.apis.agent import Agent
from providers.apis.anthropic import Anthropic
from providers.apis.base import Api
from providers.apis.compatible import Compatible
from providers.apis.deepseek import DeepSeek
from providers.apis.gemini import Gemini
from providers.apis.llama_cpp import Embedded, LlamaCpp
from providers.apis.ollama import Ollama
from providers.apis.openai import OpenAI
from providers.apis.openrouter import OpenRouter
from providers.apis.vllm import Vllm
from providers.models import Endpoint, LanguageModel, Provider

__all__ = ["PUBLIC_HOSTS", "Api", "api_of", "provider_of"]

OLLAMA_PORT = 11434

_APIS: dict[str, type[Api]] = {
    Provider.ANTHROPIC: Anthropic,
    Provider.OPENAI: OpenAI,
    Provider.GEMINI: Gemini,
    Provider.DEEPSEEK: DeepSeek,
    Provider.OPENROUTER: OpenRouter,
    Provider.OLLAMA: Ollama,
    Provider.VLLM: Vllm,
    Provider.LLAMA_CPP: LlamaCpp,
    Provider.COMPATIBLE: Compatible,
}
# Their names say nothing about a site, so exports may hold them.
PUBLIC_HOSTS = {api.host: provider for provider, api in _APIS.items() if api.host}


def api_of(model: LanguageModel) -> Api:
    if model.is_agent:
        return Agent(model)
    return Embedded(model) if model.is_embedded else _APIS[provider_of(model.endpoint)](model)


def provider_of(endpoint: Endpoint) -> Provider:
    """The one that was chosen, or else the one that the address shows."""
    if endpoint.provider:
        return Provider(endpoint.provider)
    address = urlsplit(endpoint.base_url)
    for host, provider in PUBLIC_HOSTS.items():
        if f".{address.hostname}".endswith(f".{host}"):
            return Provider(provider)
    return Provider.OLLAMA if address.port == OLLAMA_PORT else Provider.COMPATIBLE
