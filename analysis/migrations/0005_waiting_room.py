from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

STANDINGS = [
    ("waiting", "Waiting"),
    ("playing", "Playing"),
    ("finished", "Finished"),
    ("left_over", "Left over"),
    ("interrupted", "Interrupted"),
    ("dropped_out", "Dropped out"),
]
STAGES = [("before", "Before"), ("after", "After")]
CASCADE = django.db.models.deletion.CASCADE


def name_browsers(apps: Any, editor: Any) -> None:
    """Until now a game had one person, and only their seat named their browser."""
    enrolments = apps.get_model("analysis", "Enrolment").objects
    seats = apps.get_model("games", "Seat").objects.filter(session__in=enrolments.values("session"))
    for session, visitor in list(seats.exclude(visitor="").values_list("session", "visitor")):
        enrolments.filter(session=session).update(visitor=visitor)


class Migration(migrations.Migration):
    dependencies = [("analysis", "0004_kept_codes"), ("games", "0004_ready_seconds")]

    operations = [
        migrations.AddField("study", "left_over", models.PositiveIntegerField(default=0)),
        migrations.AddField("study", "left_early", models.PositiveIntegerField(default=0)),
        migrations.AlterField(
            "enrolment",
            "session",
            models.ForeignKey("games.session", CASCADE, null=True, related_name="enrolments"),
        ),
        migrations.AlterField(
            "enrolment",
            "place",
            models.PositiveIntegerField(
                null=True, help_text="Which of its condition's deals, from 0."
            ),
        ),
        migrations.AddField(
            "enrolment", "visitor", models.CharField(blank=True, db_index=True, max_length=64)
        ),
        migrations.AddField(
            "enrolment",
            "settled",
            models.CharField(
                blank=True,
                choices=STANDINGS,
                help_text="Where no game tells their standing.",
                max_length=20,
            ),
        ),
        migrations.AddField(
            "enrolment",
            "answered",
            models.CharField(
                blank=True, choices=STAGES, help_text="Their latest questionnaire.", max_length=10
            ),
        ),
        migrations.AddField("enrolment", "is_present", models.BooleanField(default=False)),
        migrations.AddField(
            "enrolment", "seen_at", models.DateTimeField(default=django.utils.timezone.now)
        ),
        migrations.AddField(
            "enrolment", "closed_page", models.CharField(blank=True, max_length=40)
        ),
        migrations.AddField(
            "enrolment", "waited", models.FloatField(default=0, help_text="In seconds.")
        ),
        migrations.AddConstraint(
            "enrolment",
            models.UniqueConstraint(
                "study", "visitor", condition=~models.Q(visitor=""), name="one_place_a_browser"
            ),
        ),
        migrations.CreateModel(
            "QuestionnaireAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seat", models.CharField(blank=True, max_length=60)),
                ("stage", models.CharField(choices=STAGES, max_length=10)),
                ("question", models.CharField(max_length=60)),
                (
                    "wording",
                    models.TextField(
                        help_text="As it was asked: an amendment may change the plan's."
                    ),
                ),
                ("answer", models.TextField(blank=True)),
                (
                    "passed",
                    models.BooleanField(help_text="Only for an attention check.", null=True),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "enrolment",
                    models.ForeignKey(
                        "analysis.enrolment", CASCADE, null=True, related_name="answers"
                    ),
                ),
                (
                    "session",
                    models.ForeignKey("games.session", CASCADE, null=True, related_name="+"),
                ),
            ],
            options={"ordering": ["pk"], "default_permissions": ()},
        ),
        migrations.RunPython(name_browsers, migrations.RunPython.noop),
    ]
