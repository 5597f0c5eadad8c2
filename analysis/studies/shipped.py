from pathlib import Path

from games.rules.registry import toml_files


def plans() -> dict[str, Path]:
    """The published designs that come with the games, by name."""
    return toml_files("plans")
