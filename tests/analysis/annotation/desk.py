"""A game, a codebook and researchers to annotate it."""

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from analysis.annotation.models import Code, Codebook
from analysis.groups import RESEARCHER, ensure_groups
from tests.support.stored_games import store_games

WORDS = "Sì 👩‍👩‍👧 I was 𝒽ome all night, <b>honest</b>. I was."


@pytest.fixture
def game(db):
    (session,) = store_games("interrogation", 1)
    session.said = session.turns.filter(kind="answer").first().position
    session.turns.filter(position=session.said).update(text=WORDS)
    return session


@pytest.fixture
def codes(db):
    book = Codebook.objects.create(slug="tactics", title="Tactics")
    return {name: Code.objects.create(codebook=book, name=name) for name in ("alibi", "évasion")}


def researcher(name):
    ensure_groups()
    user = User.objects.create_user(name, is_staff=True)
    user.groups.add(Group.objects.get(name=RESEARCHER))
    client = Client()
    client.force_login(user)
    client.user = user
    return client


@pytest.fixture
def rita(db):
    return researcher("rita")
