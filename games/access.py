"""Who may see a game or a case. Every page, list and socket asks here.

A game is open to its players, and a case to its maker. Anyone else needs it to be shared, and to
be hidden by nothing: not a moderator, a withdrawal, a kiosk or the mode for minors.
"""

from django.db.models import Q, QuerySet
from django.http import Http404

from games.models import Holder, Origin, Seat, Series, Session
from games.signals import finding_hidden_games, showing
from scenarios.models import Scenario
from scenarios.signals import any_found


class Closed(Http404):
    """It is there, and the visitor is told that it is not on show."""

    def __init__(self, why: str = "hidden") -> None:
        super().__init__(why)
        self.why = why


def seats_of(visitor: str) -> QuerySet[Seat]:
    seats = Seat.objects.filter(visitor=visitor, left_at_turn=None)
    return seats if visitor else seats.none()


def public_games() -> QuerySet[Session]:
    return Session.objects.filter(public=True).exclude(_hidden())


def check_watching(session: Session | None = None) -> None:
    """For a spectator of this game, or with none, for the list of public games."""
    if session and not public_games().filter(pk=session.pk).exists():
        raise Http404
    showing.send(Session, subject=session, live=True)


def may_watch(session: Session | None = None) -> bool:
    try:
        check_watching(session)
    except Http404:
        return False
    return True


def check_replay(session: Session, visitor: str) -> None:
    """One person may share their own game. Several people's is theirs alone, unless all agreed."""
    if seats_of(visitor).filter(session=session).exists():
        return
    if not session.public and session.seats.filter(holder=Holder.PERSON).count() > 1:
        raise Http404
    if Session.objects.filter(_hidden(), pk=session.pk).exists():
        raise Closed
    showing.send(Session, subject=session, live=False)


def check_series(series: Series, visitor: str) -> bool:
    """Returns whether they play in it. Its lessons repeat what was said in each of its games."""
    if visitor and series.players.filter(visitor=visitor).exists():
        return True
    if not series.public:
        raise Http404
    games = Session.objects.filter(in_series__series=series)
    if games.filter(_hidden()).exists():
        raise Closed
    showing.send(Session, subject=games.first(), live=True)
    return False


def check_case(case: Scenario, visitor: str) -> None:
    if visitor and visitor == case.maker:
        return
    if Scenario.objects.hidden().filter(pk=case.pk).exists():
        raise Closed
    showing.send(Scenario, subject=case, live=False)


def _hidden() -> Q:
    """A game holds a copy of its case, so it is hidden with it. Nobody agreed to show a branch."""
    hidden = Q(scenario_version__scenario__in=Scenario.objects.hidden().values("pk"))
    return any_found(finding_hidden_games, Session, hidden | Q(origin=Origin.BRANCH))
