"""Gives `rogue_common/redaction.py` the secrets and hosts that the database holds."""

import copy
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from itertools import chain
from typing import Any, TypeVar
from urllib.parse import urlsplit
from xml.etree.ElementTree import Element

from analysis.studies.models import Amendment, Study
from providers.apis import PUBLIC_HOSTS
from providers.clients import OPENAI_KEY_VARIABLE
from providers.models import Endpoint, LanguageModel
from providers.request import NAMES_A_KEY
from providers.selection import slug_of
from providers.validators import is_this_machine
from rogue_common.pseudonyms import pseudonym
from rogue_common.redaction import SHORTEST_SECRET, Redaction, process_secrets
from scenarios.models import Scenario

T = TypeVar("T")

# Whoever has a study's completion code, or its return address, can claim its payment.
_PAYING = ("completion_code", "declined_code", "interrupted_code", "left_over_code", "return_url")
# Short, and yet no word or number that a text could hold by chance.
_CODE = re.compile(r"(?=.*\d)(?=.*[A-Za-z]).{6,}|[A-Z]{8,}$")
# The fields of a report or a finding that hold more than figures.
_SETTINGS = {"plan", "methods", "changes", "settings"}
_WORDS = {"messages", "reason"}


def redaction(*, mask: bool = True) -> Redaction:
    secrets = {each for each in _stored() if len(each) >= SHORTEST_SECRET or _CODE.match(each)}
    aliases = {slug: pseudonym(slug, "case") for slug in _private_links()}
    for name, url, variable in Endpoint.objects.values_list("name", "base_url", "key_variable"):
        key = os.environ.get(variable or OPENAI_KEY_VARIABLE, "").strip()
        secrets |= {key} if len(key) >= SHORTEST_SECRET else set()
        address = urlsplit(url)
        if address.hostname and address.hostname not in PUBLIC_HOSTS:
            secrets |= {host for host in (address.netloc, address.hostname) if "." in host}
            # A plan that defines a model gives its whole address, whose path may name an account.
            if (rest := url.partition("://")[2]) != address.hostname and not is_this_machine(url):
                secrets.add(rest)
            # One that the environment gave is named after its host.
            if mask and re.fullmatch(rf"{slug_of(address.netloc)}(-[0-9a-f]{{6}})*", name):
                aliases[name] = pseudonym(name, "endpoint")
    return Redaction(secrets | process_secrets(), aliases=aliases, mask=mask)


def published(value: T) -> T:
    """A copy of a report, or of a finding's content, that may leave the site."""
    rule = redaction()

    def walk(value: Any, treat: Callable[[str], str], name: object = "") -> Any:
        if name == "link":
            return value  # The site may share its host with an endpoint.
        treat = rule.words if name in _WORDS else rule.settings if name in _SETTINGS else treat
        if isinstance(value, str):
            # The same object if it can be, since a sentence remembers its parts.
            return value if (treated := treat(value)) == value else treated
        if isinstance(value, dict):
            return {key: walk(each, treat, key) for key, each in value.items()}
        if type(value) in (list, tuple):
            return type(value)(walk(each, treat) for each in value)
        if isinstance(value, Element):
            value = copy.deepcopy(value)
            for part in value.iter():
                part.text, part.attrib = walk(part.text, treat), walk(part.attrib, treat)
        elif is_dataclass(value):
            value = copy.copy(value)
            for field in fields(value):
                treated = walk(getattr(value, field.name), treat, field.name)
                object.__setattr__(value, field.name, treated)
        return value

    return walk(value, rule.figures)


def _private_links() -> list[str]:
    """The slug of a player's case is its link, and a study's plan and methods name it."""
    pinned = chain(
        Study.objects.values_list("snapshot__cases", flat=True),
        Study.objects.values_list("registered__cases", flat=True),
        Amendment.objects.values_list("snapshot__cases", flat=True),
    )
    cases = Scenario.objects.filter(slug__in={slug for each in pinned for slug in each or ()})
    return list(cases.exclude(maker="").values_list("slug", flat=True))


def _stored() -> Iterator[str]:
    """Snapshots hold the keys and codes that have since been changed."""
    parts = ("models", "plan__people")
    for rows in (
        LanguageModel.objects.values_list("parameters", "thinking_on", "thinking_off"),
        Study.objects.values_list(
            *(f"{a}__{b}" for a in ("snapshot", "registered") for b in parts)
        ),
        Amendment.objects.values_list(*(f"snapshot__{part}" for part in parts)),
    ):
        yield from _secrets_in(list(rows))
    yield from Study.objects.values_list("entry_token", flat=True)


def _secrets_in(value: Any, name: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _secrets_in(each, key)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _secrets_in(each, name)
    elif isinstance(value, str) and (name in _PAYING or NAMES_A_KEY.search(name)):
        yield value.removeprefix("https://").removeprefix("Bearer ")
