"""The checks as the studio applies them: to this site's model, and before publishing."""

from django.contrib.auth.models import User
from django.db import transaction

from providers.selection import default_model
from scenarios.case import Case
from scenarios.checks import Finding, check
from scenarios.length import check_length
from scenarios.models import Scenario, ScenarioVersion
from scenarios.signals import publishing_case


class NotReady(Exception):
    """The case has a blocking finding, or may not be shown."""


def findings_of(case: Case) -> list[Finding]:
    findings = [*check(case), *check_length(case, default_model().context_tokens)]
    return sorted(findings, key=lambda finding: not finding.blocking)


def publish_if_ready(scenario: Scenario, author: User | None) -> ScenarioVersion:
    publishing_case.send(Scenario, scenario=scenario)
    for finding in findings_of(scenario.as_case()):
        if finding.blocking:
            raise NotReady(f"“{scenario}” was not published. {finding.message}")
    return scenario.publish(author)


@transaction.atomic
def promote(scenario: Scenario, author: User | None) -> None:
    """Put a player's case on the public list, as the curator now sees it."""
    if scenario.lacks_consent:
        raise NotReady(f"“{scenario}” was not promoted: its maker has not given their consent.")
    publish_if_ready(scenario, author)
    scenario.listed = True
    scenario.save(update_fields=["listed"])
