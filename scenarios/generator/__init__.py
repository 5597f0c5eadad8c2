"""Makes cases that are fair by construction, from a theme, a level and a seed. It needs no model.

`plot` draws and proves the logic, in no language. `prose` dresses it in a theme.
"""

from scenarios.generator.prose import generate
from scenarios.generator.sentences import languages
from scenarios.generator.theme import Theme, shipped_themes, theme_for

__all__ = ["Theme", "generate", "languages", "shipped_themes", "theme_for"]
