import analysis.studies.models
import django.db.models.deletion
import django.utils.timezone
import games.models.session
import uuid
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
            name='Code',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('description', models.TextField(blank=True, max_length=2000)),
                ('order', models.PositiveSmallIntegerField(default=0)),
            ],
            options={
                'ordering': ['order', 'pk'],
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Codebook',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slug', models.SlugField(help_text='Its name in spreadsheets and exports.', unique=True)),
                ('title', models.CharField(max_length=200)),
                ('instructions', models.TextField(blank=True, max_length=10000)),
                ('rubric', models.SlugField(blank=True)),
                ('question', models.CharField(blank=True, max_length=100)),
            ],
            options={
                'ordering': ['title'],
            },
        ),
        migrations.CreateModel(
            name='Reading',
            fields=[
                ('session', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='games.session')),
                ('edition', models.CharField(max_length=16)),
                ('turns', models.JSONField()),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.SlugField(max_length=60, unique=True)),
                ('source', models.TextField(help_text='The plan as amended, in TOML.', verbose_name='plan')),
                ('snapshot', models.JSONField(default=dict)),
                ('entry_token', models.CharField(default=games.models.session.new_token, editable=False, max_length=40, unique=True)),
                ('registered', models.JSONField(default=dict)),
                ('digest', models.CharField(blank=True, max_length=64)),
                ('frozen_at', models.DateTimeField(blank=True, null=True, verbose_name='pre-registered')),
                ('status', models.CharField(choices=[('draft', 'Draft'), ('running', 'Running'), ('paused', 'Paused'), ('finished', 'Finished')], default='draft', max_length=10)),
                ('paused_because', models.TextField(blank=True)),
                ('pilot', models.PositiveIntegerField(default=0)),
                ('runner', models.CharField(blank=True, max_length=60)),
                ('started_at', models.DateTimeField(blank=True, null=True)),
                ('seen_at', models.DateTimeField(blank=True, null=True)),
                ('spent', models.BigIntegerField(default=0)),
                ('reserved', models.BigIntegerField(default=0, help_text='For calls whose cost is not known.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                'verbose_name_plural': 'studies',
                'ordering': ['-created_at'],
            },
        ),
        migrations.CreateModel(
            name='Reason',
            fields=[
            ],
            options={
                'verbose_name': "voter's reason",
                'verbose_name_plural': "voters' reasons",
                'proxy': True,
                'default_permissions': ('view',),
                'indexes': [],
                'constraints': [],
            },
            bases=('games.verdict',),
        ),
        migrations.CreateModel(
            name='Annotation',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('position', models.PositiveIntegerField(blank=True, null=True, verbose_name='turn')),
                ('start', models.PositiveIntegerField(blank=True, null=True)),
                ('end', models.PositiveIntegerField(blank=True, null=True)),
                ('item', models.CharField(blank=True, help_text="A judge's key for the item.", max_length=200)),
                ('note', models.TextField(blank=True, max_length=4000)),
                ('author_name', models.CharField(max_length=150)),
                ('source', models.CharField(choices=[('person', 'A person'), ('model', 'A model')], max_length=10, verbose_name='made by')),
                ('blind', models.BooleanField(default=False, help_text='An answer given in blind labelling.')),
                ('imported_by', models.CharField(blank=True, help_text='Who brought it in from a spreadsheet.', max_length=150)),
                ('created_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, verbose_name='made')),
                ('withdrawn_at', models.DateTimeField(blank=True, null=True)),
                ('withdrawn_by', models.CharField(blank=True, max_length=150)),
                ('author', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('replaces', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='replacements', to='analysis.annotation')),
                ('session', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='annotations', to='games.session', verbose_name='game')),
                ('code', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='annotations', to='analysis.code')),
            ],
            options={
                'ordering': ['created_at'],
                'permissions': [('import_annotation', 'Can import labels from a spreadsheet')],
                'default_permissions': ('view', 'add'),
            },
        ),
        migrations.AddField(
            model_name='code',
            name='codebook',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='codes', to='analysis.codebook'),
        ),
        migrations.CreateModel(
            name='Playtest',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('length', models.PositiveSmallIntegerField(verbose_name='games')),
                ('settings', models.JSONField()),
                ('stopped', models.TextField(blank=True, help_text='Why it ended early.')),
                ('created_at', models.DateTimeField(auto_now_add=True, verbose_name='started')),
                ('author', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('model', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='providers.languagemodel')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='playtests', to='scenarios.scenarioversion')),
            ],
            options={
                'ordering': ['-pk'],
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='PlaytestGame',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveSmallIntegerField()),
                ('playtest', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='games', to='analysis.playtest')),
                ('session', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='in_playtest', to='games.session')),
            ],
            options={
                'ordering': ['number'],
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Rubric',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slug', models.SlugField()),
                ('version', models.PositiveIntegerField(default=1)),
                ('title', models.CharField(max_length=100)),
                ('instructions', models.TextField(max_length=6000)),
                ('questions', models.JSONField()),
                ('shipped', models.BooleanField(default=False, help_text='It came with Rogue, unedited.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['slug', '-version'],
                'default_permissions': ('view', 'change'),
            },
        ),
        migrations.CreateModel(
            name='Label',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=200, verbose_name='item')),
                ('turns', models.JSONField(help_text='The positions of the turns that were judged.')),
                ('unblinded', models.BooleanField(default=False, help_text='A model named itself in this game.')),
                ('answers', models.JSONField(default=dict)),
                ('evidence', models.JSONField(default=dict)),
                ('reason', models.TextField(blank=True)),
                ('unscored', models.CharField(blank=True, help_text='Why there is no verdict.', max_length=40)),
                ('leased_until', models.DateTimeField(blank=True, null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('call', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='providers.modelcall')),
                ('model', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='providers.languagemodel', verbose_name='judge')),
                ('session', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='labels', to='games.session')),
                ('rubric', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='labels', to='analysis.rubric')),
            ],
            options={
                'verbose_name': "judge's verdict",
                'ordering': ['-pk'],
                'default_permissions': ('view',),
            },
        ),
        migrations.CreateModel(
            name='Sample',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(help_text='Labellers never see it.', max_length=100)),
                ('stratified_by', models.CharField(blank=True, choices=[('', 'Nothing: a simple random sample'), ('condition', 'Condition'), ('model', 'Model'), ('answer', "The judge's answer")], max_length=20)),
                ('seed', models.CharField(max_length=40)),
                ('games', models.PositiveIntegerField(help_text='How many games it was drawn from.')),
                ('population', models.PositiveIntegerField(help_text='How many items it was drawn from.')),
                ('author_name', models.CharField(max_length=150, verbose_name='drawn by')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='drawn')),
                ('codebook', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='samples', to='analysis.codebook')),
                ('judge', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='providers.languagemodel')),
                ('rubric', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='analysis.rubric')),
                ('study', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='samples', to='analysis.study')),
            ],
            options={
                'verbose_name': 'labelling sample',
                'ordering': ['-created_at'],
                'permissions': [('label_blind', 'Can label assigned items blind')],
                'default_permissions': ('view', 'add', 'change'),
            },
        ),
        migrations.CreateModel(
            name='SampleItem',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('key', models.CharField(help_text="The judge's key, or turn/POSITION.", max_length=200)),
                ('turns', models.JSONField(help_text='The positions of the turns to be labelled.')),
                ('stratum', models.CharField(blank=True, max_length=200)),
                ('weight', models.FloatField(help_text='One over its chance of being drawn.')),
                ('unblinded', models.BooleanField(default=False, help_text='A model named itself in this game.')),
                ('ruling', models.OneToOneField(blank=True, help_text="The adjudicator's answer, where the labellers differed.", null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='settles', to='analysis.annotation')),
                ('sample', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='items', to='analysis.sample')),
                ('session', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sample_items', to='games.session')),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('labeller_name', models.CharField(max_length=150)),
                ('order', models.PositiveIntegerField(help_text="Its place in this labeller's own order.")),
                ('cannot_tell', models.BooleanField(default=False)),
                ('answered_at', models.DateTimeField(blank=True, null=True)),
                ('answer', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='assignment', to='analysis.annotation')),
                ('labeller', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='analysis.sampleitem')),
            ],
            options={
                'verbose_name_plural': 'blind labelling',
                'ordering': ['order'],
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Finding',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('game', models.CharField(max_length=40)),
                ('title', models.CharField(max_length=200)),
                ('content', models.JSONField()),
                ('frozen_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='frozen')),
                ('is_public', models.BooleanField(default=True, help_text="Anyone can read it on the site's findings page.", verbose_name='public')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='findings', to='analysis.study')),
            ],
            options={
                'verbose_name': 'frozen finding',
                'ordering': ['-frozen_at', '-pk'],
            },
        ),
        migrations.CreateModel(
            name='Enrolment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('participant', models.CharField(blank=True, max_length=64, verbose_name='participant id')),
                ('place', models.PositiveIntegerField(help_text="Which of its condition's deals, from 0.")),
                ('own_code', models.CharField(default=analysis.studies.models._new_code, max_length=8)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='came')),
                ('session', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='enrolment', to='games.session')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='enrolments', to='analysis.study')),
            ],
            options={
                'verbose_name': 'participant',
                'ordering': ['-pk'],
                'default_permissions': ('view',),
            },
        ),
        migrations.CreateModel(
            name='Amendment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('reason', models.TextField()),
                ('changes', models.JSONField(default=list, help_text='A sentence for each.')),
                ('games_before', models.PositiveIntegerField(default=0, help_text='Games begun by then.')),
                ('snapshot', models.JSONField(default=dict)),
                ('digest', models.CharField(blank=True, max_length=64)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='amendments', to='analysis.study')),
            ],
            options={
                'ordering': ['created_at', 'pk'],
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='StudyGame',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('condition', models.CharField(max_length=200)),
                ('factors', models.JSONField(default=dict)),
                ('pilot', models.BooleanField(default=False)),
                ('index', models.PositiveIntegerField(help_text='Within its condition, from 0.')),
                ('done', models.BooleanField(default=False, help_text='It has ended, and has been judged.')),
                ('session', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='study_game', to='games.session')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='games', to='analysis.study')),
            ],
            options={
                'ordering': ['index', 'condition'],
                'default_permissions': (),
            },
        ),
        migrations.AddConstraint(
            model_name='annotation',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('end', None), ('start', None)), models.Q(('end__isnull', False), ('position__isnull', False), ('start__isnull', False), ('start__lt', models.F('end'))), _connector='OR'), name='a_span_lies_in_a_turn'),
        ),
        migrations.AddConstraint(
            model_name='annotation',
            constraint=models.CheckConstraint(condition=models.Q(('source__in', ['person', 'model']), models.Q(('author_name', ''), _negated=True)), name='an_annotation_has_an_author'),
        ),
        migrations.AddConstraint(
            model_name='code',
            constraint=models.UniqueConstraint(models.F('codebook'), models.F('name'), name='one_code_a_name'),
        ),
        migrations.AddConstraint(
            model_name='playtestgame',
            constraint=models.UniqueConstraint(models.F('playtest'), models.F('number'), name='one_game_a_number'),
        ),
        migrations.AddConstraint(
            model_name='rubric',
            constraint=models.UniqueConstraint(models.F('slug'), models.F('version'), name='one_rubric_a_version'),
        ),
        migrations.AddConstraint(
            model_name='label',
            constraint=models.UniqueConstraint(models.F('session'), models.F('rubric'), models.F('model'), models.F('key'), name='one_label_an_item'),
        ),
        migrations.AddConstraint(
            model_name='sampleitem',
            constraint=models.UniqueConstraint(models.F('sample'), models.F('session'), models.F('key'), name='one_draw_an_item'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(models.F('item'), models.F('labeller_name'), name='one_go_a_labeller'),
        ),
        migrations.AddConstraint(
            model_name='enrolment',
            constraint=models.UniqueConstraint(models.F('study'), models.F('participant'), condition=models.Q(('participant', ''), _negated=True), name='one_place_an_id'),
        ),
        migrations.AddConstraint(
            model_name='studygame',
            constraint=models.UniqueConstraint(models.F('study'), models.F('pilot'), models.F('condition'), models.F('index'), name='one_game_a_place'),
        ),
    ]
