"""Browsers that answer the consent form and start games, and a search of the whole database."""

from django.db import connection
from django.test import Client

from analysis.records.search_index import INDEXES
from games.models import Session
from games.visitors import VISITOR
from participants.models import ConsentForm


class Person(Client):
    @property
    def visitor(self):
        return self.session[VISITOR]

    def answer(self, answer="agreed", language="en", **more):
        version = ConsentForm.objects.in_force(language).version
        posted = {"answer": answer, "version": version, **more}
        return self.post("/consent/", posted, headers={"Accept-Language": language})

    def start(self, path="/cases/jar/", **options):
        return game_at(self.post(path, options))

    def delete_data(self):
        return self.post("/your-data/delete/", {"sure": "on"}, follow=True)

    def is_asked(self, path="/", **options):
        return "consent-card" in self.get(path, **options).text


def consenting():
    person = Person()
    person.answer()
    return person


def game_at(redirect):
    assert redirect.status_code == 302, redirect.text
    return Session.objects.get(pk=redirect.url.split("/")[-2])


def table_of(*people):
    """A running game of Word Wolf, reached through its lobby."""
    options = {"players": 4, "wolves": 1, "rounds": 1, "games": 1, "with": "friends"}
    lobby = people[0].post("/play/word_wolf/", options).url
    for person in people[1:]:
        person.post(lobby)
    people[0].post(lobby, {"start": ""})
    return game_at(people[0].get(lobby))


def tables_holding(text):
    """Every table is read, those of the search index and of Django itself included."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            if table in {index.name for index in INDEXES}:
                continue  # SQLite keeps its rows in the tables whose names begin so.
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            if text.lower() in repr(cursor.fetchall()).lower():
                found.add(table)
    return found
