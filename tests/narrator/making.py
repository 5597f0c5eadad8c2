from django.test import Client

from games.models import Session
from games.visitors import VISITOR
from providers.models import LanguageModel
from providers.selection import default_model
from scenarios.models import Strategy

NAMES = [
    "a pirate ship",
    "the map",
    "Captain Hook",
    "the cook",
    "the parrot",
    "the hold",
    "the brig",
]
ITALIAN_NAMES = [
    "una nave pirata",
    "gli smeraldi",
    "Capitan Uncino",
    "il mozzo",
    "la sirena",
    "lo studio",
    "la stiva",
]
SECRETS = ["HONEST-BRIEF", "ROGUE-BRIEF", "PLAN:", "SECRET-", "birthday candle", "boiled it"]


def add_strategies(language="en"):
    for slug in ("blame-shifting", "omission"):
        words = {"name": f"SECRET-NAME {slug}", "instruction": "SECRET-INSTRUCTION"}
        Strategy.objects.create(language=language, slug=slug, **words)


def change_model(**fields):
    LanguageModel.objects.filter(pk=default_model().pk).update(**fields)


def use_a_small_model():
    change_model(is_small=True, briefing="cover_only")


class Maker:
    """A browser: its pages, and its socket to the talk that it last started."""

    def __init__(self, seats):
        self.seats = seats
        self.pages = Client()

    def start(self, door="/narrator/"):
        self.session = self.follow(self.pages.post(door))
        self.socket = self.connect(self.session)
        return self.socket

    def follow(self, redirect):
        return Session.objects.get(pk=redirect.url.split("/")[-2])

    def connect(self, session):
        socket = self.seats.as_visitor(session, self.pages.session[VISITOR])
        socket.until(type="state")
        return socket

    def say(self, text):
        said = len(self.socket.all(kind="reply"))
        assert self.socket.act("say", text=text)["type"] == "ack"
        while len(self.socket.all(kind="reply")) == said:
            self.socket.read()

    def draft(self, **fields):
        assert self.socket.act("draft", **fields)["type"] == "ack"
        self.socket.seen(type="state", status="finished")
        return Session.objects.get(pk=self.session.pk).design
