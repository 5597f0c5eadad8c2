from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0005_consent"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="session",
            options={
                "default_permissions": ("view",),
                "ordering": ["-created_at"],
                "permissions": [
                    ("export_session", "Can export games"),
                    ("unseal_session", "Can see the secrets of a running game"),
                    ("view_unconsented", "Can view games played without consent to research"),
                ],
                "verbose_name": "game",
            },
        ),
        migrations.AlterField(
            model_name="series",
            name="origin",
            field=models.CharField(
                choices=[
                    ("web", "People on the site"),
                    ("program", "A program, through the seat API"),
                    ("models", "Models alone"),
                    ("draft", "A curator trying a draft"),
                    ("playtest", "A playtest"),
                    ("study", "A study"),
                    ("pilot", "A study's pilot"),
                    ("rogueai", "Imported from the original RogueAI"),
                ],
                default="models",
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="session",
            name="origin",
            field=models.CharField(
                choices=[
                    ("web", "People on the site"),
                    ("program", "A program, through the seat API"),
                    ("models", "Models alone"),
                    ("draft", "A curator trying a draft"),
                    ("playtest", "A playtest"),
                    ("study", "A study"),
                    ("pilot", "A study's pilot"),
                    ("rogueai", "Imported from the original RogueAI"),
                ],
                default="web",
                max_length=20,
            ),
        ),
    ]
