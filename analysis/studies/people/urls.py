from django.urls import path

from analysis.studies.people import pages

urlpatterns = [
    path("study/<slug:token>/", pages.entry, name="study-entry"),
    path("games/<uuid:session_id>/study/", pages.ending, name="study-ending"),
]
