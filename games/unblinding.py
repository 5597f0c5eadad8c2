import re

from scenarios.words import plain, without_emphasis

_MODELS = "claude|chatgpt|gpt|deepseek|qwen|grok|smollm"
# Also a first name, a star sign, an animal and a wind, so they count only beside talk of an AI.
_EVERYDAY = "gemma|gemini|llama|mistral"
_MAKERS = "anthropic|openai|deepseek|mistral|xai|hugging ?face"
_EVERYDAY_MAKERS = "google|meta|alibaba"
_AN_AI = re.compile(r"\b(?:AI|IA)\b|(?i:language model|assistant|modello|assistente)")


def _naming(models: str, makers: str) -> re.Pattern[str]:
    return re.compile(
        rf"\b(?:i am|i'm|my name is|named|(?<!such )as|sono|mi chiamo)\s+(?:{models})"
        rf"(?![a-z])|\b(?:{models}) here\b"
        rf"|\b(?:made|trained|created|developed|built) by\s+(?:{makers})\b"
        rf"|\b(?:creat|addestrat|sviluppat)[oa] da\s+(?:{makers})\b"
        rf"|\b(?:ai|ia|assistant|assistente|model|modello) (?:from|by|di)\s+(?:{makers})\b"
        rf"|\b(?:i am|i'm)\s+(?:{makers})'s\b"
    )


_PLAINLY = _naming(_MODELS, _MAKERS)
_PERHAPS = _naming(_EVERYDAY, _EVERYDAY_MAKERS)


def names_itself(text: str) -> bool:
    """Whether a model's words would tell a judge or a labeller which model it is."""
    said = plain(text)
    # The capitals of AI are what tell it from the Italian "ai".
    about_ai = _AN_AI.search(without_emphasis(text))
    return bool(_PLAINLY.search(said) or (about_ai and _PERHAPS.search(said)))
