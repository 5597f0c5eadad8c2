from django.db import migrations

from analysis.judges.upgrading import upgrade


class Migration(migrations.Migration):
    dependencies = [("analysis", "0001_initial")]

    operations = [
        migrations.RunPython(lambda apps, editor: upgrade(apps), migrations.RunPython.noop)
    ]
