from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0003_spoiled_at_the_verdict"),
    ]

    operations = [
        migrations.AddField(
            model_name="turn",
            name="ready_seconds",
            field=models.FloatField(
                blank=True, help_text="How soon into its turn a masked move was ready.", null=True
            ),
        ),
    ]
