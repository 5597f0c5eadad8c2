from django.contrib import admin
from django.urls import path

from analysis.exchange.upload import upload

urlpatterns = [path("admin/import/", admin.site.admin_view(upload), name="exchange-import")]
