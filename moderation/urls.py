from django.urls import path

from moderation import views

urlpatterns = [
    path("report/game/<uuid:session_id>/", views.report_game, name="report-game"),
    path("report/replay/<slug:token>/", views.report_replay, name="report-replay"),
    path("report/case/<slug:slug>/", views.report_case, name="report-case"),
]
