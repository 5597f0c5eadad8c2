from django.urls import path

from games import waiting_status
from games.pages import cases, sessions

urlpatterns = [
    path("", cases.home, name="home"),
    path("cases/<slug:slug>/", cases.case, name="case"),
    path("games/", sessions.my_games, name="my-games"),
    path("games/<uuid:session_id>/", sessions.game, name="game"),
    path("games/<uuid:session_id>/service/", waiting_status.status, name="game-service"),
    path("replay/<slug:token>/", sessions.replay, name="replay"),
]
