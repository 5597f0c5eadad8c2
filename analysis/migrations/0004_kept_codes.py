from typing import Any

from django.db import migrations, models


def keep_codes(apps: Any, editor: Any) -> None:
    """Gives back the codes that amendments replaced, from the plans that were in force."""
    enrolments = apps.get_model("analysis", "Enrolment").objects
    for study in apps.get_model("analysis", "Study").objects.all():
        in_force = study.registered
        for amendment in study.amendments.order_by("created_at", "pk"):
            people = in_force.get("plan", {}).get("people") or {}
            enrolments.filter(
                study=study, kept_code="", session__revealed_at__lt=amendment.created_at
            ).update(
                kept_code=people.get("completion_code") or models.F("own_code"),
                kept_url=people.get("return_url", ""),
            )
            in_force = amendment.snapshot


class Migration(migrations.Migration):
    dependencies = [("analysis", "0003_lost_games")]

    operations = [
        migrations.AddField("enrolment", "kept_code", models.CharField(blank=True, max_length=64)),
        migrations.AddField("enrolment", "kept_url", models.CharField(blank=True, max_length=500)),
        migrations.RunPython(keep_codes, migrations.RunPython.noop),
    ]
