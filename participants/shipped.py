from typing import Any

from django.db import connection

from participants.models import ConsentForm
from rogue_common.paths import CONTENT_DIR
from scenarios.files.case_file import parse_toml
from scenarios.files.text import TextFile

FOLDER = CONTENT_DIR / "fixtures" / "consent"


def load_first_forms(**signal: Any) -> None:
    """Receives `post_migrate`. A language that has a form keeps it."""
    if ConsentForm._meta.db_table not in connection.introspection.table_names():
        return
    for path in sorted(FOLDER.glob("*.toml")):
        if not ConsentForm.objects.filter(language=path.stem).exists():
            ConsentForm.objects.create(language=path.stem, **parse_toml(TextFile.read(path)))
