from django.urls import path

from analysis.studies.people import pages

urlpatterns = [
    path("study/<slug:token>/", pages.entry, name="study-entry"),
    path("study/<slug:token>/presence/", pages.presence, name="study-presence"),
    path("games/<uuid:session_id>/study/", pages.ending, name="study-ending"),
]
