from pathlib import Path

from django.conf import settings

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
FORMER_DEFAULT = "HuggingFaceTB/SmolLM2-1.7B-Instruct"

# What one conversation may use: its prompt and the reply together.
CONTEXT_TOKENS = 4096


def model_name() -> str:
    return settings.ROGUE_MODEL or DEFAULT_MODEL


def chat_template(name: str) -> str:
    """Our own template for the model's family, or "" to use the one in its file."""
    for file in Path(__file__).with_name("chat_templates").glob("*.jinja"):
        if file.stem in name.lower():
            return file.read_text("utf-8")
    return ""
