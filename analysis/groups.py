"""The admin groups for research. Permissions that an administrator adds to them stay."""

from typing import Any

from django.contrib.auth.models import Group, Permission

RESEARCHER, LABELLER = "Researcher", "Labeller"
PERMISSIONS = {
    RESEARCHER: {
        "games": ["view_session", "export_session", "branch_session", "view_series"],
        "providers": ["view_modelcall"],
        "scenarios": ["view_scenario"],
        "narrator": ["view_design"],
        "participants": ["view_consentform"],
        "analysis": [
            *("view_study", "add_study", "change_study", "view_enrolment"),
            *("view_finding", "add_finding", "change_finding"),
            *("view_rubric", "add_rubric", "change_rubric", "view_label", "view_reason"),
            *("view_codebook", "add_codebook", "change_codebook", "delete_codebook"),
            *("view_annotation", "add_annotation", "import_annotation"),
            *("view_sample", "add_sample", "change_sample", "label_blind"),
        ],
    },
    LABELLER: {"analysis": ["label_blind"]},
}


def ensure_groups(**signal: Any) -> None:
    """Receives `post_migrate`, once every app that is named here has its permissions."""
    for name, by_app in PERMISSIONS.items():
        group, _created = Group.objects.get_or_create(name=name)
        for app, codenames in by_app.items():
            held = Permission.objects.filter(content_type__app_label=app, codename__in=codenames)
            group.permissions.add(*held)
