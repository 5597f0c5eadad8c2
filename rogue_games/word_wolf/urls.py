from django.urls import path

from rogue_games.word_wolf.series import pages

urlpatterns = [
    path("series/<uuid:series_id>/", pages.series, name="series"),
    path("series/<uuid:series_id>/after/<int:index>/", pages.game_after, name="series-after"),
]
