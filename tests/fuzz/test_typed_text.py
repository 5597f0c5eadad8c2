"""Search queries, messages for the moderator, and the operator's settings."""

import os
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import pytest
from django.core.exceptions import ImproperlyConfigured
from hypothesis import given
from hypothesis import strategies as st

from analysis.admin.games import search
from games.models import Session, Turn
from moderation.terms import TermList
from rogue_site import environment
from tests.fuzz.mutation import assert_storable, damaged, fuzzing, retyped, saved, texts
from tests.support.stored_games import store_games

SAID = "İo ero ﬃ così, 嘘 at home all night ½ ǆ"
DOTENV = "# Keys\nexport FUZZ_A=\"x y\" # why\n$env:FUZZ_B = 'C:\\data'\nFUZZ_C=a#b\n"


@pytest.fixture
def game(db):
    (session,) = store_games("interrogation", 1)
    Turn.objects.filter(kind="answer").update(text=SAID)
    return session


@fuzzing(100)
@given(retyped('"at home" nig* cosi') | retyped(SAID) | texts)
def test_a_search(game, query):
    try:
        terms = search.parse(query[: search.LONGEST_QUERY])
    except ValueError as error:
        assert type(error) is ValueError
        return
    assert set(search.saying(Session.objects.all(), terms)) <= {game}
    assert all(hit.snippet for hit in search.hits([game.pk], terms).values())


@fuzzing(200)
@given(st.lists(retyped("bad wor*") | texts, max_size=3), texts)
def test_listed_terms(terms, text):
    listed = TermList([*(term[:100] for term in terms), "villain"])
    assert_storable(listed.find(text))
    assert listed.find(f"{text} . you villain")


@fuzzing(200)
@given(retyped(DOTENV).map(saved) | damaged(DOTENV.encode("utf-16")))
def test_a_dotenv_file(tmp_path, raw):
    (tmp_path / ".env").write_bytes(raw)
    with patch.dict(os.environ, clear=True), suppress(ImproperlyConfigured):
        environment.read_dotenv(tmp_path / ".env")
        assert_storable(dict(os.environ))


@fuzzing(200)
@given(
    retyped("https://rogue.example.org:8443") | retyped("http://[::1]:80/"),
    retyped("postgres://u:p%2F@host:5432/name?sslmode=require") | retyped("sqlite:////a/b.db"),
    retyped("12"),
)
def test_addresses_and_numbers_in_the_environment(site, database, number):
    with suppress(ImproperlyConfigured):
        assert all(environment.allowed_hosts("", environment.site_url(site)))
    with suppress(ImproperlyConfigured):
        assert environment.database(database, Path("db"))["NAME"]
    with patch.object(os, "environ", {"N": number}), suppress(ImproperlyConfigured):
        assert environment.whole_number("N", 1) >= 0
