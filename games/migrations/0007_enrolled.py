from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0006_reading"),
    ]

    operations = [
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
                    ("enrolled", "People in a study"),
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
                    ("enrolled", "People in a study"),
                    ("rogueai", "Imported from the original RogueAI"),
                ],
                default="web",
                max_length=20,
            ),
        ),
    ]
