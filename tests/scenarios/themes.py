from scenarios.generator import shipped_themes
from scenarios.models import ThemeRow


def castle(language="en", **changes):
    theme = next(each for each in shipped_themes(language) if each.slug == "castle")
    return theme.model_dump(mode="json") | changes


def add_theme(language="en", **changes):
    return ThemeRow.objects.create(**castle(language, **changes))
