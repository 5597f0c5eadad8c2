import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0004_ready_seconds"), ("scenarios", "0004_proofs")]

    operations = [
        migrations.CreateModel(
            name="DailyCase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateField()),
                ("language", models.CharField(max_length=12)),
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="daily",
                        to="scenarios.scenarioversion",
                    ),
                ),
            ],
            options={
                "ordering": ["-date", "pk"],
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(
                        models.F("date"), models.F("language"), name="one_case_a_day"
                    )
                ],
            },
        ),
    ]
