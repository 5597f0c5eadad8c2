import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("providers", "0007_providers_own_apis")]

    operations = [
        migrations.AddField(
            model_name="endpoint",
            name="study",
            field=models.CharField(blank=True, editable=False, max_length=60),
        ),
    ]
