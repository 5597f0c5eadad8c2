from datetime import date

from django.urls import path, register_converter

from games.daily import pages


class DateConverter:
    regex = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
    to_python = staticmethod(date.fromisoformat)

    def to_url(self, value: date) -> str:
        return str(value)


register_converter(DateConverter, "date")

urlpatterns = [
    path("daily/", pages.daily, name="daily"),
    path("daily/archive/", pages.archive, name="daily-archive"),
    path("daily/<date:day>/", pages.daily, name="daily"),
    path("ladder/", pages.climb, name="ladder"),
]
