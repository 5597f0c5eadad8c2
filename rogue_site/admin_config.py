from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    default_site = "rogue_site.admin_site.Site"
