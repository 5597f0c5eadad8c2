from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("scenarios", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="scenario",
            name="maker_declined",
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
