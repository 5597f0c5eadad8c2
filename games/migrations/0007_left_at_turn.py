from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0006_branches")]

    operations = [
        migrations.AddField(
            "seat", "left_at_turn", models.PositiveIntegerField(blank=True, null=True)
        )
    ]
