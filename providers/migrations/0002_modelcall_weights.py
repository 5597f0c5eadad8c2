from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("providers", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="modelcall",
            name="weights",
            field=models.CharField(
                blank=True, help_text="The SHA-256 of the embedded model's file.", max_length=64
            ),
        ),
    ]
