from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('providers', '0005_request_parts'),
    ]

    operations = [
        migrations.AddField(
            model_name='modelcall',
            name='repairs',
            field=models.CharField(blank=True, help_text='How the reply was cut or mended before it was used.', max_length=100),
        ),
        migrations.AlterField(
            model_name='languagemodel',
            name='omits_think_tag',
            field=models.BooleanField(blank=True, help_text="Its thoughts begin with no opening tag. Unless this is No, replies are shown only when whole. Set for you by the model's first reply.", null=True),
        ),
        migrations.AlterField(
            model_name='modelcall',
            name='raw_reply',
            field=models.TextField(blank=True, help_text='As it arrived, if it held tags or tokens.'),
        ),
    ]
