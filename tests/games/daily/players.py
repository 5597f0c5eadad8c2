from django.test import Client

from games import absence, record
from games.models import Session, Status
from rogue_games.interrogation.seats import other


class Player:
    """A browser. The test supplies the agents' answers."""

    def __init__(self, language="en"):
        self.browser = Client(headers={"accept-language": language})

    def get(self, path, **options):
        return self.browser.get(path, **options)

    def post(self, path, data=None, **options):
        return self.browser.post(path, data, **options)

    def start(self, path="/daily/", data=None, **options):
        response = self.post(path, data, **options)
        assert response.status_code == 302, response.text
        return Session.objects.get(pk=response.url.split("/")[2])

    def play(self, path="/daily/", data=None, *, caught=True, **options):
        return finish(self.start(path, data, **options), caught=caught)

    def standing(self, path="/daily/"):
        return self.get(path).context["daily"]

    @property
    def streak(self):
        return self.standing().streak.current


def act(game, **action):
    seat = game.seats.get(name="interrogator")
    return record.act(seat, action, f"act-{game.turns.count()}").jobs


def hear(game, agent="A", answer="I was there."):
    """With no answer, the model fails."""
    (job,) = act(game, kind="ask", to=agent, text="Where were you?")
    move = record.Move({"kind": "answer", "text": answer}) if answer else record.Move(None, "empty")
    record.settle(job.task, move)


def finish(game, *, caught=True):
    hear(game)
    rogue = game.load().rogue
    act(game, kind="verdict", accused=rogue if caught else other(rogue), confidence=80)
    game.refresh_from_db()
    return game


def leave(game):
    absence.leave(game.seats.get(name="interrogator"))


def break_down(game):
    with record.locked(game.pk) as session:
        record.end(session, Status.ABANDONED, "error")
