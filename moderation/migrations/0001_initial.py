import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('games', '0001_initial'),
        ('providers', '0001_initial'),
        ('scenarios', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Policy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('for_minors', models.BooleanField(default=False, help_text='Checks everything that players and models write, against a longer list. Refuses contact details, closes the watch pages, and keeps every game out of research.', verbose_name='mode for minors')),
                ('model_id', models.CharField(default='omni-moderation-latest', max_length=300, verbose_name='model ID')),
                ('endpoint', models.ForeignKey(blank=True, help_text="One with a /moderations route. Empty means OpenAI's if the site's model is there, and otherwise the list of terms alone.", limit_choices_to={'is_embedded': False}, null=True, on_delete=django.db.models.deletion.SET_NULL, to='providers.endpoint')),
            ],
            options={
                'verbose_name': 'moderation policy',
                'verbose_name_plural': 'moderation policy',
                'default_permissions': ('view', 'change'),
            },
        ),
        migrations.CreateModel(
            name='Review',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('standing', models.CharField(choices=[('clear', 'Passed the checks'), ('reported', 'Reported, still shown'), ('held', 'Hidden until reviewed'), ('approved', 'Approved'), ('removed', 'Removed')], default='clear', max_length=10)),
                ('screened', models.BooleanField(default=False, help_text="Today's checks have read all of it.")),
                ('flagged_for', models.CharField(blank=True, max_length=300)),
                ('changed_at', models.DateTimeField(auto_now=True, verbose_name='changed')),
                ('moderator', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('scenario', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='scenarios.scenario')),
                ('session', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='games.session')),
            ],
            options={
                'verbose_name': 'reported game or case',
                'verbose_name_plural': 'moderation queue',
                'ordering': ['-changed_at'],
                'default_permissions': ('view', 'change'),
            },
        ),
        migrations.CreateModel(
            name='Report',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reason', models.CharField(choices=[('abuse', 'Hate, threats or bullying'), ('sexual', 'Sexual content'), ('private', 'Someone’s personal details'), ('other', 'Something else')], default='abuse', max_length=10)),
                ('note', models.TextField(blank=True, max_length=500)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('review', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reports', to='moderation.review')),
            ],
            options={
                'ordering': ['pk'],
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Term',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.CharField(help_text='A word or phrase. End it with * to match any ending. Case, accents, doubled or spaced letters and digits for letters make no difference.', max_length=60)),
                ('language', models.CharField(blank=True, help_text='A code such as it. Empty means every language.', max_length=12)),
                ('minors_only', models.BooleanField(default=False, verbose_name='only in the mode for minors')),
            ],
            options={
                'verbose_name': 'blocked term',
                'ordering': ['language', 'text'],
                'constraints': [models.UniqueConstraint(models.F('text'), models.F('language'), name='one_term_a_language')],
            },
        ),
    ]
