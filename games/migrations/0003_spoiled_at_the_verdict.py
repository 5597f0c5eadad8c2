from typing import Any

from django.db import migrations
from django.db.models.functions import Coalesce


def mark_second_verdicts(apps: Any, schema_editor: Any) -> None:
    """A game used to be checked at its start alone, which missed a case open in two tabs."""
    case = "session__scenario_version__scenario"
    verdicts = (
        apps.get_model("games", "Seat")
        .objects.filter(session__scenario_version__isnull=False, session__revealed_at__isnull=False)
        .exclude(visitor="")
        .order_by("session__revealed_at")
        .values_list("session", "visitor", Coalesce(f"{case}__translation_of", case))
    )
    known = set()
    for session, visitor, original in list(verdicts):
        if (visitor, original) in known:
            apps.get_model("games", "Session").objects.filter(pk=session).update(spoiled=True)
        known.add((visitor, original))


class Migration(migrations.Migration):
    dependencies = [("games", "0002_stalls_and_reasks")]

    operations = [migrations.RunPython(mark_second_verdicts, migrations.RunPython.noop)]
