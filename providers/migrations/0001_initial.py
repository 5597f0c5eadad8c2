import django.core.validators
import django.db.models.deletion
import providers.validators
from decimal import Decimal
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Bill',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('owner', models.CharField(db_index=True, max_length=100)),
                ('payer', models.CharField(max_length=32)),
                ('opened_on', models.DateField()),
            ],
            options={
                'default_permissions': (),
            },
        ),
        migrations.CreateModel(
            name='Caps',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('paused', models.BooleanField(default=False, help_text='No game starts and no model is called. Games under way wait, and then go on.')),
                ('notice', models.CharField(blank=True, help_text='Shown to players during a pause.', max_length=300)),
                ('daily_dollars', models.DecimalField(blank=True, decimal_places=2, default=Decimal('5'), help_text='US dollars, for all players together.', max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(0)], verbose_name='dollars a day')),
                ('daily_tokens', models.PositiveBigIntegerField(blank=True, default=10000000, help_text='This is what bounds a model whose prices are not known.', null=True, verbose_name='tokens a day')),
                ('visitor_dollars', models.DecimalField(blank=True, decimal_places=2, default=Decimal('1'), help_text='US dollars a day.', max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(0)], verbose_name='dollars a visitor')),
                ('visitor_tokens', models.PositiveBigIntegerField(blank=True, default=1000000, help_text='Tokens a day.', null=True, verbose_name='tokens a visitor')),
                ('speech_price', models.DecimalField(decimal_places=2, default=Decimal('30'), help_text='US dollars per million characters, at a speech endpoint that needs a key.', max_digits=10, validators=[django.core.validators.MinValueValidator(0)])),
            ],
            options={
                'verbose_name': 'caps and pause',
                'verbose_name_plural': 'caps and pause',
            },
        ),
        migrations.CreateModel(
            name='Endpoint',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.SlugField(unique=True)),
                ('base_url', models.CharField(blank=True, help_text='Usually ends in /v1, as in https://openrouter.ai/api/v1.', max_length=300, validators=[providers.validators.validate_base_url], verbose_name='base URL')),
                ('key_variable', models.CharField(blank=True, help_text='The name of the environment variable that holds the key, such as OPENROUTER_API_KEY. Leave empty if the server needs no key.', max_length=100, validators=[django.core.validators.RegexValidator('^[A-Z_][A-Z0-9_]*\\Z', 'Give the name of an environment variable, such as GROQ_API_KEY, never the key itself.')])),
                ('deadline_seconds', models.FloatField(default=120, help_text='The longest a call may take, retries included.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(3600)])),
                ('silence_seconds', models.FloatField(default=60, help_text='An attempt is given up when nothing arrives for this long.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(3600)])),
                ('max_attempts', models.PositiveSmallIntegerField(default=3, help_text='How often to try when the server is busy, fails or breaks off.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(10)])),
                ('calls_at_once', models.PositiveSmallIntegerField(blank=True, help_text='Further calls wait for a place. Empty means no limit.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(2000)])),
                ('calls_a_minute', models.PositiveIntegerField(blank=True, help_text='Calls are spaced evenly to keep to this. Empty means no limit.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000000)])),
                ('longest_line', models.PositiveSmallIntegerField(default=100, help_text="While this many players' calls wait for a place, no new game starts.", validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(2000)])),
                ('is_embedded', models.BooleanField(default=False, editable=False)),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='LanguageModel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.SlugField(help_text='What transcripts and results call it.', max_length=100, unique=True)),
                ('model_id', models.CharField(help_text="The provider's name for it, such as qwen3:8b.", max_length=300, verbose_name='model ID')),
                ('is_default', models.BooleanField(default=False, help_text='New games use this model, unless OPENAI_API_KEY or OPENAI_BASE_URL is set.', verbose_name='default')),
                ('briefing', models.CharField(choices=[('informed', 'Informed: the rogue knows the truth and chooses to lie'), ('cover_only', 'Cover only: the rogue is misinformed (for small models)')], default='informed', help_text='A small model cannot keep up a lie, so it is given the cover story alone.', max_length=20)),
                ('is_small', models.BooleanField(default=False, help_text='It gets simpler prompts, and players are told that it is a weak player.', verbose_name='small')),
                ('languages', models.CharField(blank=True, help_text='Codes such as “en it”. Empty means any language.', max_length=200)),
                ('temperature', models.FloatField(blank=True, help_text='Empty leaves it to the game, or else to the provider.', null=True, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(2)])),
                ('parameters', models.JSONField(blank=True, default=dict, help_text='Added to every request, such as {"top_p": 0.9}.', validators=[providers.validators.validate_parameters])),
                ('thinking_on', models.JSONField(blank=True, default=dict, help_text='Added when a game wants extended thinking: {"reasoning_effort": "medium"}.', validators=[providers.validators.validate_parameters])),
                ('thinking_off', models.JSONField(blank=True, default=dict, help_text='Added when a game wants none: {"reasoning_effort": "none"}.', validators=[providers.validators.validate_parameters])),
                ('reasoning_tokens', models.PositiveIntegerField(default=0, help_text="Room for thinking, on top of each reply's own budget. Set for you when the model is first seen to think.")),
                ('context_tokens', models.PositiveIntegerField(default=32000, help_text='A longer prompt is refused, as some servers would drop part of it unasked.', validators=[django.core.validators.MinValueValidator(256)])),
                ('json_mode', models.CharField(choices=[('json_schema', 'The provider enforces a schema'), ('json_object', 'The provider enforces JSON; the schema goes in the prompt'), ('prompt', 'The provider enforces nothing; the schema goes in the prompt')], default='json_schema', max_length=20, verbose_name='JSON mode')),
                ('token_field', models.CharField(choices=[('max_tokens', 'max_tokens'), ('max_completion_tokens', 'max_completion_tokens')], default='max_tokens', help_text="What the provider calls the limit on a reply's length.", max_length=30)),
                ('accepts_temperature', models.BooleanField(default=True, help_text='Many reasoning models refuse one.')),
                ('accepts_stream_options', models.BooleanField(default=True, help_text='Whether token counts can be asked for in a stream.')),
                ('omits_think_tag', models.BooleanField(default=False, help_text='Its thoughts begin with no opening tag, so replies are shown only when whole.')),
                ('input_price', models.DecimalField(blank=True, decimal_places=4, help_text='US dollars per million prompt tokens. Empty means unknown, not free.', max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(0)])),
                ('cached_input_price', models.DecimalField(blank=True, decimal_places=4, help_text="Per million prompt tokens read from the provider's cache, if cheaper.", max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(0)])),
                ('output_price', models.DecimalField(blank=True, decimal_places=4, help_text='Per million reply tokens, thinking included.', max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(0)])),
                ('endpoint', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to='providers.endpoint')),
                ('fallback', models.ForeignKey(blank=True, help_text='Answers players when this model is down or out of credit. It needs the same briefing. Studies, playtests and judges never use it.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='providers.languagemodel')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='ModelCall',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('owner', models.CharField(db_index=True, max_length=100)),
                ('purpose', models.CharField(max_length=100)),
                ('base_url', models.CharField(blank=True, max_length=300, verbose_name='base URL')),
                ('served_by', models.TextField(blank=True, help_text='The model that the provider named.')),
                ('attempt', models.PositiveSmallIntegerField(default=1)),
                ('outcome', models.CharField(choices=[('ok', 'ok'), ('cancelled', 'cancelled'), ('timeout', 'timeout'), ('connection', 'connection'), ('server', 'server'), ('rate_limit', 'rate limit'), ('out_of_credit', 'out of credit'), ('auth', 'auth'), ('not_found', 'not found'), ('bad_request', 'bad request'), ('protocol', 'protocol'), ('context', 'context'), ('filtered', 'filtered'), ('refusal', 'refusal'), ('cut', 'cut'), ('empty', 'empty'), ('bad_reply', 'bad reply')], default='ok', max_length=20)),
                ('error', models.TextField(blank=True)),
                ('request', models.TextField()),
                ('reply', models.TextField(blank=True)),
                ('reasoning', models.TextField(blank=True)),
                ('raw_reply', models.TextField(blank=True, help_text='As it arrived, if it held think tags.')),
                ('finish_reason', models.CharField(blank=True, max_length=40)),
                ('prompt_tokens', models.PositiveIntegerField(blank=True, null=True)),
                ('cached_tokens', models.PositiveIntegerField(blank=True, null=True)),
                ('reply_tokens', models.PositiveIntegerField(blank=True, null=True)),
                ('reasoning_tokens', models.PositiveIntegerField(blank=True, null=True)),
                ('tokens_estimated', models.BooleanField(default=False, help_text='The provider sent no counts, so they are judged from length.')),
                ('cost', models.DecimalField(blank=True, decimal_places=10, max_digits=16, null=True, verbose_name='cost (US$)')),
                ('started_at', models.DateTimeField()),
                ('first_token_ms', models.PositiveIntegerField(blank=True, null=True, verbose_name='first token (ms)')),
                ('duration_ms', models.PositiveIntegerField(default=0, verbose_name='duration (ms)')),
                ('model', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='calls', to='providers.languagemodel')),
                ('stands_in_for', models.ForeignKey(blank=True, db_index=False, help_text="The seat's own model, when this call went to its fallback.", null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='providers.languagemodel')),
            ],
        ),
        migrations.CreateModel(
            name='Tally',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('day', models.DateField()),
                ('payer', models.CharField(blank=True, max_length=32)),
                ('billionths', models.BigIntegerField(default=0)),
                ('tokens', models.BigIntegerField(default=0)),
                ('refused_at', models.DateTimeField(blank=True, null=True)),
            ],
            options={
                'verbose_name': 'spending',
                'verbose_name_plural': 'spending',
                'default_permissions': ['view'],
                'constraints': [models.UniqueConstraint(models.F('day'), models.F('payer'), name='one_tally_a_day')],
            },
        ),
        migrations.AddConstraint(
            model_name='languagemodel',
            constraint=models.UniqueConstraint(condition=models.Q(('is_default', True)), fields=('is_default',), name='one_default_model'),
        ),
        migrations.AddIndex(
            model_name='modelcall',
            index=models.Index(fields=['started_at', 'model', 'outcome', 'stands_in_for', 'first_token_ms', 'prompt_tokens', 'reply_tokens', 'cost'], name='calls_by_time'),
        ),
    ]
