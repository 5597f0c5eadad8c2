from pathlib import Path

from csp.constants import NONE, SELF
from platformdirs import user_cache_dir, user_data_dir

from rogue_site import admin_theme, environment
from rogue_site.environment import one_of, setting
from rogue_site.paths import CONTENT_DIR

environment.read_dotenv(Path.cwd() / ".env")

ROGUE_DATA_DIR = environment.data_dir(setting("ROGUE_DATA_DIR", user_data_dir("rogue", False)))
ROGUE_CACHE_DIR = Path(setting("ROGUE_CACHE_DIR", user_cache_dir("rogue", False))).expanduser()
ROGUE_MODEL = setting("ROGUE_MODEL")
ROGUE_MODEL_THREADS = environment.whole_number("ROGUE_MODEL_THREADS", 0)
ROGUE_MODEL_CACHE_MB = environment.whole_number("ROGUE_MODEL_CACHE_MB", 512)
ROGUE_VOICE = one_of("ROGUE_VOICE", "local", "endpoint", "off")
ROGUE_VOICE_URL = setting("ROGUE_VOICE_URL")
ROGUE_VOICE_MODEL = setting("ROGUE_VOICE_MODEL")
ROGUE_VOICE_NAMES = setting("ROGUE_VOICE_NAMES").replace(",", " ").split()
ROGUE_RATE_LIMITS = one_of("ROGUE_RATE_LIMITS", "on", "off") == "on"
ROGUE_SEAT_API = one_of("ROGUE_SEAT_API", "on", "off") == "on"
# The studio asks how much a case may hold, and may not import the providers to find out.
ROGUE_CONTEXT_TOKENS_SOURCE = "providers.selection.default_context_tokens"
OPENAI_BASE_URL = setting("OPENAI_BASE_URL")
REDIS_URL = setting("REDIS_URL")

DEBUG = False
SECRET_KEY = setting("ROGUE_SECRET_KEY") or environment.stored_secret_key(
    ROGUE_DATA_DIR / "secret_key"
)
ALLOWED_HOSTS = (
    setting("ROGUE_ALLOWED_HOSTS", "localhost,127.0.0.1,[::1]").replace(",", " ").split()
)

DATABASES = {
    "default": environment.database(setting("DATABASE_URL"), ROGUE_DATA_DIR / "rogue.sqlite3")
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS = {
    "default": (
        {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {"hosts": [REDIS_URL]},
        }
        if REDIS_URL
        else {"BACKEND": "games.live.layer.LocalChannelLayer"}
    )
}

INSTALLED_APPS = [
    "rogue_site",
    "unfold",
    "unfold.contrib.filters",
    "unfold.contrib.forms",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "scenarios",
    "providers",
    "games",
    "participants",
    "moderation",
    "narrator",
    "analysis",
    "booth",
]
if "postgresql" in DATABASES["default"]["ENGINE"]:
    # The workers' queue. Its migrations fail on SQLite.
    INSTALLED_APPS.append("procrastinate.contrib.django")

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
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

SESSION_COOKIE_AGE = 365 * 24 * 60 * 60
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

CONTENT_SECURITY_POLICY = {
    # The admin theme evaluates strings.
    "EXCLUDE_URL_PREFIXES": ["/admin/"],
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

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}
