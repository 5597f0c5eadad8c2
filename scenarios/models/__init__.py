from scenarios.models.scenario import Difficulty, FactRow, Scenario, ScenarioVersion, Status
from scenarios.models.shipped import ShippedItem
from scenarios.models.table import Character, Persona, Strategy, WordPair
from scenarios.models.theme import ThemeRow

__all__ = [
    "Character",
    "Difficulty",
    "FactRow",
    "Persona",
    "Scenario",
    "ScenarioVersion",
    "ShippedItem",
    "Status",
    "Strategy",
    "ThemeRow",
    "WordPair",
]
