"""llama.cpp's server, which switches thinking as vLLM does and makes a grammar of any schema."""

from providers import schemas
from providers.apis.base import Format
from providers.apis.compatible import Compatible
from providers.apis.vllm import Vllm
from providers.models import JsonMode


class LlamaCpp(Vllm):
    def schema_format(self, schema: schemas.Schema) -> Format:
        return Format(JsonMode.SCHEMA, schema, is_strict=True)


class Embedded(Compatible):
    """It has no switch, since Rogue's chat template keeps the model from thinking."""

    keeps_thoughts_apart = True

    def schema_format(self, schema: schemas.Schema) -> Format:
        return Format(JsonMode.SCHEMA, schema, is_strict=True)
