from django.urls import path

from games.tables import lobby_pages, start_page, watch_pages

urlpatterns = [
    path("play/<slug:game>/", start_page.play, name="play"),
    path("lobby/<slug:token>/", lobby_pages.lobby, name="lobby"),
    path("lobby/<slug:token>/presence/", lobby_pages.presence, name="lobby-presence"),
    path("watch/", watch_pages.watch, name="watch"),
    path("watch/<uuid:session_id>/", watch_pages.watch_game, name="watch-game"),
    path("replay/<slug:token>/frames/", watch_pages.replay_frames, name="replay-frames"),
]
