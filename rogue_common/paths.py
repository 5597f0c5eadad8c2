from pathlib import Path

_PACKAGE_DIR = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE_DIR / "bundled"

# A wheel carries templates, fixtures and translations inside the package; a checkout, beside it.
CONTENT_DIR = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE_DIR.parent
