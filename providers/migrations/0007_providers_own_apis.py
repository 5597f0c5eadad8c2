from typing import Any
from urllib.parse import urlsplit

import providers.validators
from django.db import migrations, models

# The parameters of the chat API that mean the same to each maker's own API.
SHARED = {
    "api.openai.com": {"reasoning_effort", "temperature", "top_p", "service_tier", "store", "user"},
    "api.anthropic.com": {"reasoning_effort", "temperature", "top_p", "thinking"},
}


def keep_chat_api_where_needed(apps: Any, schema_editor: Any) -> None:
    """The makers' own APIs would refuse a stored parameter such as `seed` or `stop`."""
    for model in apps.get_model("providers", "LanguageModel").objects.select_related("endpoint"):
        shared = SHARED.get(urlsplit(model.endpoint.base_url).hostname)
        used = {*(model.parameters or ()), *(model.thinking_on or ()), *(model.thinking_off or ())}
        if shared and used - shared:
            model.endpoint.provider = "compatible"
            model.endpoint.save(update_fields=["provider"])


class Migration(migrations.Migration):

    dependencies = [
        ('providers', '0006_repairs'),
    ]

    operations = [
        migrations.AddField(
            model_name='endpoint',
            name='provider',
            field=models.CharField(blank=True, choices=[('anthropic', 'Anthropic (Messages API)'), ('openai', 'OpenAI (Responses API)'), ('gemini', 'Gemini'), ('deepseek', 'DeepSeek'), ('openrouter', 'OpenRouter'), ('ollama', 'Ollama'), ('vllm', 'vLLM'), ('llama_cpp', 'llama.cpp'), ('compatible', "Another server with OpenAI's chat API")], help_text='Leave empty to tell it from the address. vLLM and llama.cpp must be chosen.', max_length=20),
        ),
        migrations.AddField(
            model_name='languagemodel',
            name='accepts_reasoning_summary',
            field=models.BooleanField(default=True, help_text='OpenAI gives summaries to verified organisations only.'),
        ),
        migrations.AddField(
            model_name='languagemodel',
            name='accepts_system_role',
            field=models.BooleanField(default=True, help_text='If not, the system message opens the first user message.'),
        ),
        migrations.AddField(
            model_name='languagemodel',
            name='can_stop_thinking',
            field=models.BooleanField(default=True, help_text='If not, it thinks as little as it can when a game wants none.'),
        ),
        migrations.AddField(
            model_name='modelcall',
            name='cache_write_tokens',
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name='languagemodel',
            name='thinking_off',
            field=models.JSONField(blank=True, default=dict, help_text='Replaces it when a game wants none: {"reasoning_effort": "none"}.', validators=[providers.validators.validate_parameters]),
        ),
        migrations.AlterField(
            model_name='languagemodel',
            name='thinking_on',
            field=models.JSONField(blank=True, default=dict, help_text='Replaces the provider\'s own switch when a game wants thinking: {"reasoning_effort": "high"}.', validators=[providers.validators.validate_parameters]),
        ),
        migrations.RunPython(keep_chat_api_where_needed, migrations.RunPython.noop),
    ]
