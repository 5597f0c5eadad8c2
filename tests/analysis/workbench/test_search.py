import pytest
from django.core.management import call_command
from django.db import connection, models

from games.models import Turn
from participants.erasing import erase_games
from tests.analysis.workbench.reading import LIST, RUNNING, call_for, chat, listed, page_of
from tests.participants.people import tables_holding

SAID = "Perché l'UOMO <b>mente</b>? Write to ann@example.org: it's 3.14, AND NOT a naïve lie."


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("perche", "Perché"),
        ("PERCHÈ", "Perché"),
        ("perche\u0301", "Perché"),
        ("uomo", "UOMO"),
        ("l’uomo", "l&#x27;UOMO"),
        ("mente", "mente"),
        ("example", "example"),
        ("3.14", "3.14"),
        ("NOT", "NOT"),
        ("lie perche", "lie"),
        ('"naive lie"', "naïve lie"),
        ("“naive lie”", "naïve lie"),
        ("nai*", "naïve"),
        ('"mente', "mente"),
        ("(mente) & | ! -- ; \\ %", "mente"),
    ],
)
def test_a_word_is_found_however_it_is_typed(researcher, query, shown):
    game, _other = chat(SAID), chat("Nothing here.")

    page = researcher.get(LIST, {"q": query})

    assert page.context["cl"].result_list == [game]
    assert f"<mark>{shown}</mark>" in page.text
    assert "<b>" not in page.text


@pytest.mark.parametrize(
    "word",
    ["Привет", "ёлка", "καλημέρα", "こんにちは", "ありがとうございます", "안녕", "नमस्ते", "straße"],
)
def test_other_scripts_are_found_too(researcher, word):
    game, _other = chat(f"Well, {word}!"), chat("Well.")
    assert listed(researcher, q=word) == [game]
    assert f"<mark>{word}</mark>" in researcher.get(LIST, {"q": word}).text


@pytest.mark.parametrize(
    "query", ["ment", '"lie naive"', "mente elsewhere", "mente OR zebra", "text:mente"]
)
def test_every_term_must_be_whole_and_in_one_turn(researcher, query):
    chat(SAID, "Said elsewhere.")
    assert listed(researcher, q=query) == []


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ('"" * \u0301', "has none"),
        ("a*", "at least 3 letters"),
        ("a " * 13, "12 words at most"),
        ("a" * 201, "at most 200 characters"),
        ("a\0b", "Null characters"),
    ],
)
def test_a_query_that_cannot_be_run_says_why(researcher, query, complaint):
    chat(SAID)
    page = researcher.get(LIST, {"q": query})
    assert complaint in page.text
    assert page.context["cl"].result_count == 0


def test_a_hit_is_a_snippet_that_links_to_its_turn(researcher):
    game = chat("Hello.", "far " * 100 + "the zeppelin" + " away" * 100, "A zeppelin?")

    page = researcher.get(LIST, {"q": "zeppelin"}).text

    assert f'{page_of(game)}?_changelist_filters=q%3Dzeppelin#turn-1"' in page
    assert "…far far" in page
    assert "far " * 20 not in page
    assert "and 1 more turn<" in page


def test_thinking_is_found_on_a_turn_or_its_call_until_the_game_is_erased(researcher):
    noted = chat({"text": "Hello.", "private": {"thinking": "Hide the walrus."}})
    reasoned = chat("Hello.")
    reasoned.turns.update(call=call_for(reasoned.ledger_key, reasoning="A walrus, then."))

    page = researcher.get(LIST, {"q": "walrus"})

    assert page.context["cl"].result_list == [reasoned, noted]
    assert "thinking:</span> A <mark>walrus</mark>" in page.text
    assert "thinking:</span> Hide the <mark>walrus</mark>" in page.text
    erase_games([noted.pk, reasoned.pk])
    assert not tables_holding("walrus")


def test_hits_are_counted_and_paged(researcher):
    games = [chat("walrus", "walrus") for _ in range(41)][::-1]

    assert researcher.get(LIST, {"q": "walrus"}).context["cl"].result_count == 41
    assert listed(researcher, q="walrus") + listed(researcher, q="walrus", p=2) == games
    assert researcher.get(LIST, {"q": "walrus", "p": 3}).status_code == 302


def test_a_running_game_is_not_searched_even_by_a_superuser(admin_client):
    game = chat({"text": "The word is walrus.", "audience": ["A"]}, **RUNNING)
    assert listed(admin_client, q="walrus") == []

    game.status = "finished"
    game.save()
    assert listed(admin_client, q="walrus") == [game]


def test_a_very_long_turn_is_stored_and_found(researcher):
    game = chat("walrus " + " ".join(f"word{n}x" for n in range(150_000)))
    assert listed(researcher, q="walrus") == [game]


def test_the_index_follows_a_turn_that_is_redacted(researcher):
    game = chat("walrus")
    game.turns.update(text="removed")
    assert (listed(researcher, q="walrus"), listed(researcher, q="removed")) == ([], [game])


@pytest.mark.skipif(
    connection.vendor != "sqlite", reason="PostgreSQL keeps words in the turn's row"
)
def test_a_deleted_games_words_leave_the_index(transactional_db):
    def index():
        with connection.cursor() as cursor:
            cursor.execute("SELECT block FROM games_turn_words_data")
            return b"".join(block for (block,) in cursor.fetchall())

    gone, _kept = chat("walrus", ""), chat("zeppelin")
    assert b"walrus" in index()

    gone.delete()

    assert b"walrus" not in index()
    assert b"zeppelin" in index()


def test_migrating_restores_an_index_that_a_change_of_the_table_lost(transactional_db, researcher):
    before = chat("walrus")
    if connection.vendor == "sqlite":
        old, new = Turn._meta.get_field("kind"), models.CharField(max_length=41)
        new.set_attributes_from_name("kind")
        with connection.schema_editor() as editor:
            editor.alter_field(Turn, old, new)
        meanwhile = chat("walrus")
        assert listed(researcher, q="walrus") == [before]
    else:
        with connection.cursor() as cursor:
            cursor.execute("ALTER TABLE games_turn DROP COLUMN words")
        meanwhile = chat("walrus")

    call_command("migrate", verbosity=0)

    after = chat("walrus")
    assert listed(researcher, q="walrus") == [after, meanwhile, before]
