"""Where each release's database and export are kept."""

from pathlib import Path

FOLDER = Path(__file__).parent
DATABASE, EXPORT = "database.sqlite3.xz", "export.zip"
RELEASES = sorted(path.parent.name for path in FOLDER.glob(f"*/{DATABASE}"))
