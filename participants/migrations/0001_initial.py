import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Erasure',
            fields=[
                ('session_id', models.UUIDField(primary_key=True, serialize=False)),
                ('erased_at', models.DateTimeField(null=True)),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Policy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('asks_consent', models.BooleanField(default=True, help_text='Off: nobody is asked, and no new game with a person in it is used in research.', verbose_name='ask for consent')),
                ('contact', models.CharField(blank=True, help_text='Who answers for the data, and how to reach them. Players see it.', max_length=300)),
                ('days_with_consent', models.PositiveIntegerField(default=1825, help_text='Older games with people in them are deleted.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(36500)])),
                ('days_without_consent', models.PositiveIntegerField(default=30, help_text='The same, for games kept out of research.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(36500)])),
            ],
            options={
                'verbose_name': 'data policy',
                'verbose_name_plural': 'data policy',
                'default_permissions': ('view', 'change'),
            },
        ),
        migrations.CreateModel(
            name='ConsentForm',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField(editable=False, unique=True)),
                ('language', models.CharField(max_length=12)),
                ('title', models.CharField(max_length=120)),
                ('summary', models.TextField(help_text='The few lines on the card.', max_length=400)),
                ('text', models.TextField(help_text='Plain text. A blank line parts paragraphs, and “- ” begins an item of a list. The retention periods and the contact are shown under it.', max_length=20000)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False, verbose_name='made')),
                ('author', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-version'],
                'default_permissions': ('view', 'change'),
            },
        ),
        migrations.CreateModel(
            name='Consent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('visitor', models.CharField(db_index=True, max_length=64)),
                ('answer', models.CharField(choices=[('agreed', 'Agreed'), ('declined', 'Declined'), ('withdrawn', 'Withdrawn')], max_length=10)),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('form', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='answers', to='participants.consentform')),
            ],
            options={
                'ordering': ['-pk'],
                'default_permissions': (),
            },
        ),
    ]
