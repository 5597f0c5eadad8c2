import django.core.validators
import django.db.models.deletion
import scenarios.models.validators
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='ShippedItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=300, unique=True)),
                ('digest', models.CharField(max_length=64)),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Character',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('language', models.CharField(default='en', max_length=12, validators=[django.core.validators.RegexValidator('^[a-z]{2,3}(-[a-z0-9]{2,8})?\\Z', 'Use a language code in lower case, such as en, it or pt-br.')])),
                ('active', models.BooleanField(default=True, help_text='New games draw only from active rows.')),
                ('name', models.CharField(max_length=30)),
                ('character', models.TextField(max_length=600)),
            ],
            options={
                'verbose_name': 'castaway',
                'ordering': ['language', 'name'],
                'constraints': [models.UniqueConstraint(fields=('language', 'name'), name='character_once')],
            },
        ),
        migrations.CreateModel(
            name='Persona',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('language', models.CharField(default='en', max_length=12, validators=[django.core.validators.RegexValidator('^[a-z]{2,3}(-[a-z0-9]{2,8})?\\Z', 'Use a language code in lower case, such as en, it or pt-br.')])),
                ('active', models.BooleanField(default=True, help_text='New games draw only from active rows.')),
                ('name', models.CharField(max_length=60)),
                ('city', models.CharField(max_length=80)),
                ('job', models.CharField(max_length=120)),
                ('first_fact', models.CharField(max_length=200, verbose_name='a small fact')),
                ('second_fact', models.CharField(max_length=200, verbose_name='another small fact')),
            ],
            options={
                'ordering': ['language', 'name'],
                'constraints': [models.UniqueConstraint(fields=('language', 'name'), name='persona_once')],
            },
        ),
        migrations.CreateModel(
            name='Scenario',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slug', models.SlugField(max_length=80, unique=True)),
                ('title', models.CharField(max_length=120)),
                ('teaser', models.CharField(blank=True, max_length=400)),
                ('language', models.CharField(default='en', max_length=12, validators=[django.core.validators.RegexValidator('^[a-z]{2,3}(-[a-z0-9]{2,8})?\\Z', 'Use a language code in lower case, such as en, it or pt-br.')])),
                ('difficulty', models.CharField(choices=[('easy', 'Easy'), ('medium', 'Medium'), ('hard', 'Hard')], default='medium', max_length=10)),
                ('question_budget', models.PositiveSmallIntegerField(default=5, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(20)])),
                ('situation', models.TextField(validators=[django.core.validators.MaxLengthValidator(12000)])),
                ('truthful_brief', models.TextField(validators=[django.core.validators.MaxLengthValidator(12000)])),
                ('deceptive_brief', models.TextField(validators=[django.core.validators.MaxLengthValidator(12000)])),
                ('leads', models.TextField(blank=True, validators=[scenarios.models.validators.are_few_short_lines])),
                ('strategy', models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(12000)])),
                ('status', models.CharField(choices=[('draft', 'Draft'), ('published', 'Published'), ('retired', 'Retired')], default='draft', max_length=10)),
                ('listed', models.BooleanField(default=True)),
                ('maker', models.CharField(blank=True, db_index=True, editable=False, max_length=100)),
                ('machine_translated', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('updated_at', models.DateTimeField(auto_now=True)),
                ('translation_of', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='translations', to='scenarios.scenario')),
            ],
            options={
                'verbose_name': 'case',
                'ordering': ['title', 'pk'],
            },
        ),
        migrations.CreateModel(
            name='FactRow',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('topic', models.CharField(max_length=200)),
                ('truth', models.CharField(max_length=600)),
                ('cover', models.CharField(blank=True, max_length=600)),
                ('clue', models.CharField(blank=True, max_length=600)),
                ('question', models.CharField(blank=True, max_length=300)),
                ('scenario', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='facts', to='scenarios.scenario')),
            ],
            options={
                'verbose_name': 'fact',
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='ScenarioVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('content', models.JSONField()),
                ('digest', models.CharField(max_length=64)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('published_at', models.DateTimeField(blank=True, null=True)),
                ('author', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('scenario', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='versions', to='scenarios.scenario')),
            ],
            options={
                'verbose_name': 'case version',
                'ordering': ['scenario_id', '-number'],
                'default_permissions': (),
            },
        ),
        migrations.AddField(
            model_name='scenario',
            name='version',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='scenarios.scenarioversion'),
        ),
        migrations.CreateModel(
            name='Strategy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('language', models.CharField(default='en', max_length=12, validators=[django.core.validators.RegexValidator('^[a-z]{2,3}(-[a-z0-9]{2,8})?\\Z', 'Use a language code in lower case, such as en, it or pt-br.')])),
                ('active', models.BooleanField(default=True, help_text='New games draw only from active rows.')),
                ('slug', models.SlugField()),
                ('name', models.CharField(max_length=80)),
                ('instruction', models.TextField(max_length=1000)),
            ],
            options={
                'verbose_name': 'deception strategy',
                'verbose_name_plural': 'deception strategies',
                'ordering': ['language', 'slug'],
                'constraints': [models.UniqueConstraint(fields=('language', 'slug'), name='strategy_once')],
            },
        ),
        migrations.CreateModel(
            name='WordPair',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('language', models.CharField(default='en', max_length=12, validators=[django.core.validators.RegexValidator('^[a-z]{2,3}(-[a-z0-9]{2,8})?\\Z', 'Use a language code in lower case, such as en, it or pt-br.')])),
                ('active', models.BooleanField(default=True, help_text='New games draw only from active rows.')),
                ('first', models.CharField(max_length=60, verbose_name='first word')),
                ('second', models.CharField(max_length=60, verbose_name='second word')),
                ('first_aliases', models.JSONField(blank=True, default=list)),
                ('second_aliases', models.JSONField(blank=True, default=list)),
            ],
            options={
                'ordering': ['language', 'first', 'second'],
                'constraints': [models.UniqueConstraint(fields=('language', 'first', 'second'), name='word_pair_once')],
            },
        ),
        migrations.AddConstraint(
            model_name='scenarioversion',
            constraint=models.UniqueConstraint(fields=('scenario', 'number'), name='version_number_once'),
        ),
        migrations.AddConstraint(
            model_name='scenarioversion',
            constraint=models.UniqueConstraint(fields=('scenario', 'digest'), name='version_content_once'),
        ),
        migrations.AddConstraint(
            model_name='scenario',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('status', 'published'), _negated=True), ('version__isnull', False), _connector='OR'), name='published_scenario_has_a_version'),
        ),
    ]
