import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('games', '0001_initial'),
        ('scenarios', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Design',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('strategy_slug', models.SlugField(blank=True, help_text='The same in every language, and kept if the strategy is deleted.')),
                ('skeleton', models.SlugField(blank=True, help_text='Empty when the model wrote the whole case itself.')),
                ('scenario', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='design', to='scenarios.scenario', verbose_name='case')),
                ('session', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='design', to='games.session')),
                ('strategy', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='designs', to='scenarios.strategy')),
            ],
            options={
                'verbose_name': 'narrator dialogue',
                'ordering': ['-pk'],
                'default_permissions': ['view'],
            },
        ),
    ]
