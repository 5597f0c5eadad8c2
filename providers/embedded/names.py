from pathlib import Path

from django.conf import settings

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
FORMER_DEFAULT = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
HOW_TO_NAME = (
    "Set ROGUE_MODEL to the path of a .gguf file, or to a hub name: owner/repo/file.gguf, "
    "owner/repo:Q4_K_M or owner/repo. For a model on another server, set OPENAI_BASE_URL too."
)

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
