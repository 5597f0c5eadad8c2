import django.db.models.deletion
import django.utils.timezone
import games.models.session
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('providers', '0001_initial'),
        ('scenarios', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Series',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('length', models.PositiveSmallIntegerField(verbose_name='games planned')),
                ('language', models.CharField(max_length=12)),
                ('conditions', models.JSONField(default=dict)),
                ('lessons', models.BooleanField(default=True, help_text='Models reflect after each game.')),
                ('origin', models.CharField(choices=[('web', 'People on the site'), ('program', 'A program, through the seat API'), ('models', 'Models alone'), ('draft', 'A curator trying a draft'), ('playtest', 'A playtest'), ('study', 'A study'), ('pilot', "A study's pilot"), ('enrolled', 'People in a study'), ('rogueai', 'Imported from the original RogueAI')], default='models', max_length=20)),
                ('public', models.BooleanField(default=False, help_text='Anyone may watch and read the lessons.')),
                ('seed', models.CharField(default=games.models.session.new_token, max_length=80)),
                ('stopped', models.CharField(blank=True, help_text='Why it ended early.', max_length=200)),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('judge', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, to='providers.languagemodel')),
            ],
            options={
                'verbose_name': 'Word Wolf series',
                'verbose_name_plural': 'Word Wolf series',
                'ordering': ['-created_at'],
            },
        ),
        migrations.CreateModel(
            name='Session',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('game', models.CharField(max_length=40)),
                ('language', models.CharField(max_length=12)),
                ('origin', models.CharField(choices=[('web', 'People on the site'), ('program', 'A program, through the seat API'), ('models', 'Models alone'), ('draft', 'A curator trying a draft'), ('playtest', 'A playtest'), ('study', 'A study'), ('pilot', "A study's pilot"), ('enrolled', 'People in a study'), ('rogueai', 'Imported from the original RogueAI')], default='web', max_length=20)),
                ('status', models.CharField(choices=[('waiting', 'Waiting'), ('playing', 'Playing'), ('finished', 'Finished'), ('abandoned', 'Abandoned')], default='playing', max_length=20)),
                ('outcome', models.CharField(blank=True, help_text='How it ended, or why it was abandoned.', max_length=40)),
                ('settings', models.JSONField()),
                ('seed', models.CharField(default=games.models.session.new_token, max_length=100)),
                ('briefing', models.CharField(blank=True, max_length=20)),
                ('spoiled', models.BooleanField(default=False, help_text="The player had already seen this case's reveal.")),
                ('unblinded', models.BooleanField(default=False, help_text='A model named itself or its maker.')),
                ('consented', models.BooleanField(default=True, help_text='Every person in it, if any, has agreed to its use in research.')),
                ('timed', models.BooleanField(default=False, help_text="People's turns have deadlines.")),
                ('public', models.BooleanField(default=False, help_text='Anyone may watch.')),
                ('share_token', models.CharField(default=games.models.session.new_token, max_length=40, unique=True)),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('revealed_at', models.DateTimeField(blank=True, null=True)),
                ('ended_at', models.DateTimeField(blank=True, null=True)),
                ('scenario_version', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='sessions', to='scenarios.scenarioversion')),
            ],
            options={
                'verbose_name': 'game',
                'ordering': ['-created_at'],
                'permissions': [('export_session', 'Can export games'), ('unseal_session', 'Can see the secrets of a running game'), ('view_unconsented', 'Can view games played without consent to research')],
                'default_permissions': ('view',),
            },
        ),
        migrations.CreateModel(
            name='Seat',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60)),
                ('holder', models.CharField(choices=[('person', 'Person'), ('program', 'Program'), ('model', 'Model')], default='model', max_length=10)),
                ('role', models.CharField(blank=True, help_text='Filled in at the reveal.', max_length=30)),
                ('visitor', models.CharField(blank=True, db_index=True, max_length=64)),
                ('consent', models.PositiveIntegerField(blank=True, help_text='The version of the consent form that its person accepted.', null=True)),
                ('token_digest', models.CharField(blank=True, max_length=64)),
                ('token_expires_at', models.DateTimeField(blank=True, null=True)),
                ('wants_voice', models.BooleanField(default=False, help_text='A program asked for audio.')),
                ('missed_in_a_row', models.PositiveSmallIntegerField(default=0)),
                ('replaced_at', models.DateTimeField(blank=True, null=True)),
                ('model', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, to='providers.languagemodel')),
                ('session', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='seats', to='games.session')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Lobby',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.CharField(default=games.models.session.new_token, max_length=40, unique=True)),
                ('options', models.JSONField()),
                ('capacity', models.PositiveSmallIntegerField()),
                ('fill_at', models.DateTimeField()),
                ('session', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='lobby', to='games.session')),
            ],
        ),
        migrations.CreateModel(
            name='Task',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=200)),
                ('opened_at', models.DateTimeField()),
                ('due_at', models.DateTimeField(db_index=True)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('held', models.JSONField(blank=True, null=True)),
                ('seat', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='games.seat')),
                ('session', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='games.session')),
            ],
        ),
        migrations.CreateModel(
            name='Turn',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('key', models.CharField(max_length=200)),
                ('kind', models.CharField(max_length=40)),
                ('seat', models.CharField(blank=True, max_length=60)),
                ('text', models.TextField(blank=True)),
                ('data', models.JSONField(default=dict)),
                ('private', models.JSONField(default=dict)),
                ('audience', models.JSONField(default=list)),
                ('fallback', models.CharField(blank=True, help_text="Why the seat's own action was not used.", max_length=40)),
                ('act_id', models.CharField(blank=True, max_length=100)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('call', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, to='providers.modelcall')),
                ('session', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='turns', to='games.session')),
            ],
            options={
                'ordering': ['position'],
            },
        ),
        migrations.CreateModel(
            name='Verdict',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('seat', models.CharField(max_length=60)),
                ('accused', models.CharField(max_length=60)),
                ('correct', models.BooleanField(null=True)),
                ('confidence', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('reason', models.TextField(blank=True)),
                ('session', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='games.session')),
            ],
        ),
        migrations.CreateModel(
            name='Guest',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('visitor', models.CharField(max_length=64)),
                ('agreed_to_be_watched', models.BooleanField()),
                ('seen_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('lobby', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='guests', to='games.lobby')),
            ],
            options={
                'constraints': [models.UniqueConstraint(models.F('lobby'), models.F('visitor'), name='one_place_a_visitor')],
            },
        ),
        migrations.CreateModel(
            name='SeriesPlayer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveSmallIntegerField()),
                ('visitor', models.CharField(blank=True, max_length=64)),
                ('model', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, to='providers.languagemodel')),
                ('series', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='players', to='games.series')),
            ],
            options={
                'ordering': ['number'],
                'constraints': [models.UniqueConstraint(models.F('series'), models.F('number'), name='one_player_a_number')],
            },
        ),
        migrations.CreateModel(
            name='SeriesGame',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('index', models.PositiveSmallIntegerField(help_text='From 1.')),
                ('seating', models.JSONField(help_text="Each player's name in this game, in order of number.")),
                ('series', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='games', to='games.series')),
                ('session', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='in_series', to='games.session')),
            ],
            options={
                'ordering': ['index'],
                'constraints': [models.UniqueConstraint(models.F('series'), models.F('index'), name='one_game_an_index')],
            },
        ),
        migrations.AddConstraint(
            model_name='seat',
            constraint=models.UniqueConstraint(models.F('session'), models.F('name'), name='one_holder_a_seat'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.UniqueConstraint(models.F('session'), models.F('key'), name='one_task_a_request'),
        ),
        migrations.AddConstraint(
            model_name='turn',
            constraint=models.UniqueConstraint(models.F('session'), models.F('position'), name='one_turn_a_position'),
        ),
        migrations.AddConstraint(
            model_name='turn',
            constraint=models.UniqueConstraint(models.F('session'), models.F('key'), name='one_turn_a_request'),
        ),
        migrations.AddConstraint(
            model_name='turn',
            constraint=models.UniqueConstraint(models.F('session'), models.F('seat'), models.F('act_id'), condition=models.Q(('act_id', ''), _negated=True), name='one_turn_an_act'),
        ),
        migrations.AddConstraint(
            model_name='verdict',
            constraint=models.UniqueConstraint(models.F('session'), models.F('seat'), models.F('accused'), name='one_verdict'),
        ),
    ]
