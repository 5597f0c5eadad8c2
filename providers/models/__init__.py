from providers.models.caps import Bill, Caps, Tally
from providers.models.catalogue import (
    Briefing,
    Endpoint,
    JsonMode,
    LanguageModel,
    Provider,
    TokenField,
)
from providers.models.ledger import ModelCall
from providers.models.pace import Pace

__all__ = [
    "Bill",
    "Briefing",
    "Caps",
    "Endpoint",
    "JsonMode",
    "LanguageModel",
    "ModelCall",
    "Pace",
    "Provider",
    "Tally",
    "TokenField",
]
