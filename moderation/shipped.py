"""What a new site starts with. A term that a moderator deletes stays deleted."""

from typing import Any

from django.contrib.auth.models import Group, Permission

from moderation import screen
from moderation.models import Term
from rogue_common.paths import CONTENT_DIR
from scenarios.files.case_file import parse_toml
from scenarios.files.text import TextFile
from scenarios.models import ShippedItem

GROUP_NAME = "Moderator"


def load_after_migrating(apps: Any = None, **signal: Any) -> None:
    screen.forget()
    if apps is not None and "term" not in apps.all_models["moderation"]:
        return
    lists = parse_toml(TextFile.read(CONTENT_DIR / "fixtures/moderation/terms.toml"))["list"]
    shipped = {
        f"term/{entry['language']}/{text}": Term(
            text=text, language=entry["language"], minors_only=entry["minors_only"]
        )
        for entry in lists
        for text in entry["terms"]
    }
    new = shipped.keys() - set(ShippedItem.objects.values_list("key", flat=True))
    Term.objects.bulk_create((shipped[key] for key in sorted(new)), ignore_conflicts=True)
    ShippedItem.objects.bulk_create(ShippedItem(key=key) for key in sorted(new))
    group, _created = Group.objects.get_or_create(name=GROUP_NAME)
    ours = Permission.objects.filter(content_type__app_label="moderation")
    group.permissions.add(*ours.exclude(codename="change_policy"))
