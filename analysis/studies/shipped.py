from pathlib import Path

from rogue_common.paths import CONTENT_DIR


def plans() -> dict[str, Path]:
    """The published designs, by name."""
    return {path.stem: path for path in sorted(CONTENT_DIR.glob("fixtures/studies/*.toml"))}
