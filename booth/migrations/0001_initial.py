import booth.models
import django.core.validators
import uuid
from decimal import Decimal
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Dictation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('listener', models.CharField(choices=[('browser', "The player's browser, which may send the audio to its maker"), ('endpoint', 'The speech endpoint'), ('nobody', 'Nobody: no microphone button')], default='browser', max_length=10, verbose_name='who transcribes')),
                ('model', models.CharField(default='gpt-transcribe', help_text='Asked for at /audio/transcriptions of ROGUE_VOICE_URL, or else of the chat endpoint in the environment.', max_length=100)),
                ('price', models.DecimalField(decimal_places=4, default=Decimal('0.01'), help_text='US dollars a minute, counted against the caps if the endpoint needs a key.', max_digits=8, validators=[django.core.validators.MinValueValidator(0)])),
            ],
            options={
                'verbose_name': 'asking by voice',
                'verbose_name_plural': 'asking by voice',
                'default_permissions': ('change',),
            },
        ),
        migrations.CreateModel(
            name='Kiosk',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(help_text='Such as “Left tablet”. Only you see it.', max_length=60)),
                ('language', models.CharField(choices=booth.models.site_languages, default='en', help_text='Each visitor starts in it.', max_length=12)),
                ('idle_seconds', models.PositiveSmallIntegerField(default=90, help_text='A visitor who does nothing for this long is forgotten. The last 15 seconds are counted down on the screen.', validators=[django.core.validators.MinValueValidator(30), django.core.validators.MaxValueValidator(3600)])),
            ],
            options={
                'ordering': ['name'],
            },
        ),
    ]
