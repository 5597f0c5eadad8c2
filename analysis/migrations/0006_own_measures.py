import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ("analysis", "0005_waiting_room"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="rubric",
            options={"default_permissions": ("view", "add", "change"), "ordering": ["slug", "-version"]},
        ),
        migrations.AddField(
            model_name="rubric",
            name="game",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="rubric",
            name="kinds",
            field=models.JSONField(blank=True, default=list, help_text="None means any turn with words."),
        ),
        migrations.AddField(
            model_name="rubric",
            name="reads_thinking",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="MeasureFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sha256", models.CharField(max_length=64, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("measures", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={"default_permissions": ()},
        ),
        migrations.CreateModel(
            name="Measurement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("observations", models.JSONField(default=dict)),
                ("file", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="analysis.measurefile")),
                ("session", models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.session")),
            ],
            options={
                "default_permissions": (),
                "constraints": [models.UniqueConstraint(fields=("session", "file"), name="one_measurement_a_file")],
            },
        ),
    ]
