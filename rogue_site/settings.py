from datetime import timedelta
from pathlib import Path

from csp.constants import NONE, SELF
from platformdirs import user_cache_dir, user_data_dir

from games.rules.registry import packages
from rogue_common.paths import CONTENT_DIR
from rogue_site import admin_theme, environment, logs
from rogue_site.environment import one_of, setting

environment.read_dotenv(Path.cwd() / ".env")

ROGUE_DATA_DIR = environment.data_dir(setting("ROGUE_DATA_DIR", user_data_dir("rogue", False)))
ROGUE_CACHE_DIR = Path(setting("ROGUE_CACHE_DIR", user_cache_dir("rogue", False))).expanduser()
ROGUE_MODEL = setting("ROGUE_MODEL")
ROGUE_MODEL_THREADS = environment.whole_number("ROGUE_MODEL_THREADS", 0)
ROGUE_MODEL_CACHE_MB = environment.whole_number("ROGUE_MODEL_CACHE_MB", 512)
ROGUE_MODEL_DISK_MB = environment.whole_number("ROGUE_MODEL_DISK_MB", 2000)
ROGUE_VOICE = one_of("ROGUE_VOICE", "local", "endpoint", "off")
ROGUE_VOICE_URL = setting("ROGUE_VOICE_URL")
ROGUE_VOICE_MODEL = setting("ROGUE_VOICE_MODEL")
ROGUE_VOICE_NAMES = setting("ROGUE_VOICE_NAMES").replace(",", " ").split()
ROGUE_RATE_LIMITS = one_of("ROGUE_RATE_LIMITS", "on", "off") == "on"
ROGUE_SEAT_API = one_of("ROGUE_SEAT_API", "on", "off") == "on"
OPENAI_BASE_URL = setting("OPENAI_BASE_URL")
ANTHROPIC_BASE_URL = setting("ANTHROPIC_BASE_URL")
GEMINI_BASE_URL = setting("GEMINI_BASE_URL")
REDIS_URL = setting("REDIS_URL")

DEBUG = False
SECRET_KEY = setting("ROGUE_SECRET_KEY") or environment.stored_secret_key(
    ROGUE_DATA_DIR / "secret_key"
)

ROGUE_SITE_URL = environment.site_url(setting("ROGUE_SITE_URL"))
ALLOWED_HOSTS = environment.allowed_hosts(
    setting("ROGUE_ALLOWED_HOSTS", "localhost,127.0.0.1,[::1]"), ROGUE_SITE_URL
)
# Set by `rogue up --lan`.
ADMIN_IS_LOCAL = False
# An https:// address is what makes a site public. A laptop or a local network has none.
ROGUE_HTTPS = ROGUE_SITE_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = ROGUE_HTTPS
SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = ROGUE_HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if ROGUE_HTTPS else 0
SECURE_REDIRECT_EXEMPT = ["^healthz$", "^livez$"]
# Joining browsers' preload list takes months to undo, and is for the domain's owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W021"] if ROGUE_HTTPS else []

DATABASES = {
    "default": environment.database(setting("DATABASE_URL"), ROGUE_DATA_DIR / "rogue.sqlite3")
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS = {
    "default": (
        {"BACKEND": "games.live.relay.RelayedChannelLayer", "CONFIG": {"url": REDIS_URL}}
        if REDIS_URL
        else {"BACKEND": "games.live.layer.LocalChannelLayer"}
    )
}

INSTALLED_APPS = [
    "rogue_site",
    "unfold.apps.BasicAppConfig",
    "unfold.contrib.filters",
    "unfold.contrib.forms",
    "rogue_site.admin_config.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "scenarios",
    "providers",
    "games",
    "participants",
    "moderation",
    *packages().values(),
    "analysis",
    "booth",
]
if "postgresql" in DATABASES["default"]["ENGINE"]:
    # The workers' queue. Its migrations fail on SQLite.
    INSTALLED_APPS.append("procrastinate.contrib.django")

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "rogue_site.content_policy.ContentPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "booth.middleware.KioskGuard",
    "moderation.middleware.Gate",
    "participants.middleware.Erased",
    "axes.middleware.AxesMiddleware",
    "games.no_model.NoModelPage",
]

ROOT_URLCONF = "rogue_site.urls"
ASGI_APPLICATION = "rogue_site.asgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [CONTENT_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
SERVESTATIC_USE_FINDERS = True

SESSION_COOKIE_AGE = LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# The pair, so that a pupil shuts out neither the class nor, from afar, the teacher.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "setup/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    },
}

LANGUAGE_CODE = "en"
LOCALE_PATHS = [CONTENT_DIR / "locale"]
LANGUAGES = environment.languages(LANGUAGE_CODE, LOCALE_PATHS[0])
TIME_ZONE = "UTC"

UNFOLD = admin_theme.UNFOLD

_LOG_FORMATS = ("json", "text") if ROGUE_HTTPS else ("text", "json")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"text": {"()": logs.Text}, "json": {"()": logs.Json}},
    "handlers": {
        "console": {
            "class": "logging.StreamHandler",
            "formatter": one_of("ROGUE_LOG_FORMAT", *_LOG_FORMATS),
            "filters": [logs.path_as_route],
        }
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR"},
        # On the internet, scanners ask for other names all day.
        "django.security.DisallowedHost": {"level": "CRITICAL" if ROGUE_HTTPS else "ERROR"},
        "rogue_common": {"level": "INFO"},
        "rogue_site": {"level": "INFO"},
    },
}
