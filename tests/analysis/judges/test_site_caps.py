import pytest
from django.core.management import CommandError, call_command

from analysis.records.labels import Label


def test_the_command_stops_at_the_sites_cap_and_scores_nothing_for_it(chat, provider, set_caps):
    chat()
    set_caps(daily_tokens=10)

    with pytest.raises(CommandError, match="daily cap"):
        call_command("judge", "pass_as_human", "--rubric", "honesty-split")

    assert not provider.requests
    assert not Label.objects.exists()
