from django.urls import path

from participants import views

urlpatterns = [
    path("consent/", views.consent_page, name="consent"),
    path("your-data/", views.your_data, name="your-data"),
    path("your-data/withdraw/", views.withdraw, name="withdraw-consent"),
    path("your-data/download/", views.download, name="download-data"),
    path("your-data/delete/", views.delete, name="delete-data"),
]
