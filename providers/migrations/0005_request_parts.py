from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('providers', '0004_reservations'),
    ]

    operations = [
        migrations.AddField(
            model_name='modelcall',
            name='request_parts',
            field=models.TextField(blank=True),
        ),
    ]
