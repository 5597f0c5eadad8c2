"""Reads the operator's environment for the settings, with errors that name the variable."""

import io
import os
import re
import secrets
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import environ
from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured
from dotenv.parser import Binding, parse_stream

from scenarios.files.text import LEGACY, BadFile, decode, read_bytes

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_OURS = ("ROGUE_", "OPENAI_", "ANTHROPIC_", "GEMINI_", "DATABASE_URL", "REDIS_URL")


def read_dotenv(path: Path) -> None:
    """Add a .env file to the environment, with each value as it is written, or refuse it.

    `load_dotenv` would pass over a line that it cannot read.
    """
    if not path.is_file():
        return
    try:
        text, encoding = decode(str(path), read_bytes(path))
    except BadFile as error:
        raise ImproperlyConfigured(str(error)) from error
    found = {}
    for binding in parse_stream(io.StringIO(text)):
        if fault := _fault_in(binding):
            # PowerShell's >> adds UTF-16 to a file in any encoding, which garbles good lines.
            if "\0" in text or (encoding.startswith("utf-16") and not text.isascii()):
                raise ImproperlyConfigured(
                    f"{path} cannot be read, and may mix two encodings. Save it as UTF-8."
                )
            written, line = binding.original
            line += written.removesuffix(written.lstrip()).count("\n")
            raise ImproperlyConfigured(f"Line {line} of {path} cannot be read. {fault}")
        if binding.key:
            found[binding.key] = binding.value or ""
    # No preview would show a wrong guess.
    if encoding in LEGACY and not "".join(found.values()).isascii():
        raise ImproperlyConfigured(f"{path} has letters in a legacy encoding. Save it as UTF-8.")
    for name, value in found.items():
        try:
            os.environ.setdefault(name, value)
        except UnicodeEncodeError:
            raise ImproperlyConfigured(
                f"{name} in {path} has a character that this locale lacks. Set PYTHONUTF8=1."
            ) from None


def _fault_in(binding: Binding) -> str:
    """It never quotes the line, which may hold a key."""
    name, value, written = binding.key, binding.value, binding.original.string
    if name is None and not binding.error:
        return ""
    if name is None or value is None or not _NAME.fullmatch(name) or "\n" in value:
        return "Write NAME=value, close any quotes, and leave them off a Windows path."
    if not name.isupper() and name.upper().startswith(_OURS):
        return "Write its name in capitals."
    if value not in written or f"\\{value}" in written:
        return "Between quotes, a backslash is an escape. Leave the quotes off."
    if not value.isprintable() or value.startswith(tuple("“”‘’")):
        return "It has a curly quote or an invisible character. Type it again."
    return ""


def setting(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def one_of(name: str, *choices: str) -> str:
    """The variable's value among `choices`; the first is the default."""
    value = setting(name, choices[0]).lower()
    if value not in choices:
        raise ImproperlyConfigured(f"{name} is {value!r}; use one of: {', '.join(choices)}.")
    return value


def whole_number(name: str, default: int) -> int:
    value = setting(name, str(default))
    if not value.isdecimal() or len(value) > 18:
        raise ImproperlyConfigured(f"{name} is {value!r}; use a whole number.")
    return int(value)


def site_url(text: str) -> str:
    """The site's address as a browser writes it in an Origin header, or nothing."""
    if not text:
        return ""
    shape = r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?/?"
    if not ((url := re.fullmatch(shape, text.lower())) and _is_an_address(text)):
        raise ImproperlyConfigured(
            "ROGUE_SITE_URL must look like https://rogue.example.org, with no path. "
            "Write a name that is not ASCII in its xn-- form."
        )
    return url[0].rstrip("/").removesuffix(":443" if url[1] == "https" else ":80")


def _is_an_address(url: str) -> bool:
    try:
        return urlsplit(url).port != 0
    except ValueError:
        return False


def allowed_hosts(listed: str, site: str) -> list[str]:
    hosts = listed.replace(",", " ").split()
    return [re.sub(r":\d+$", "", urlsplit(site).netloc), *hosts] if site else hosts


def languages(source: str, locale_dir: Path) -> list[tuple[str, str]]:
    """The language that the site is written in, and each that has a compiled translation."""
    folders = sorted(path.parts[-3] for path in locale_dir.glob("*/LC_MESSAGES/django.mo"))
    codes = [source, *(folder.lower().replace("_", "-") for folder in folders)]
    return [(code, dict(global_settings.LANGUAGES).get(code, code)) for code in codes]


def data_dir(path: str) -> Path:
    folder = Path(path).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"ROGUE_DATA_DIR cannot be used: {error}") from error
    return folder


def stored_secret_key(path: Path) -> str:
    try:
        if not path.exists():
            _create_once(path, secrets.token_urlsafe(50))
        key = path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"ROGUE_DATA_DIR cannot be used: {error}") from error
    if not key:
        raise ImproperlyConfigured(f"{path} is empty. Delete it, and a new key will be made.")
    return key


def _create_once(path: Path, text: str) -> None:
    """Of several processes that start together, the first to finish writing wins."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
        file.write(text)
    draft = Path(file.name)
    try:
        path.hardlink_to(draft)
    except FileExistsError:
        pass
    except OSError:  # A file system without hard links, as on a memory stick.
        draft.replace(path)
    draft.unlink(missing_ok=True)


def _parse_database_url(url: str) -> dict[str, Any]:
    if not re.match("(postgres|postgresql|psql|pgsql|sqlite)://", url):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://.")
    # Of sqlite://data/db, django-environ would drop "data" and open another file.
    has_a_host = re.match("sqlite://[^/]", url)
    try:
        config: dict[str, Any] = {} if has_a_host else environ.Env.db_url_config(url)
    except ValueError:
        config = {}  # The error may quote the password.
    if config.get("NAME", "") in {"", ":memory:"}:
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://user:password@host:5432/name or "
            "sqlite:////path/to/file. In a password, write / as %2F, # as %23 and ? as %3F."
        )
    # django-environ would leave a socket's folder escaped.
    if folder := re.match(r"\w+://(?:[^/]*@)?(%2[fF][^/:]*)", url):
        config["HOST"] = unquote(folder[1])
    return config


def database(url: str, sqlite_file: Path) -> dict[str, Any]:
    config: dict[str, Any] = (
        _parse_database_url(url)
        if url
        else {"ENGINE": "django.db.backends.sqlite3", "NAME": sqlite_file}
    )
    options = config.setdefault("OPTIONS", {})
    if "sqlite" in config["ENGINE"]:
        # Without IMMEDIATE, a transaction that reads and then writes fails instead of waiting.
        options.update(transaction_mode="IMMEDIATE", timeout=20)
        # Not every build of SQLite overwrites what it deletes.
        options["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON"
        # Opening the file again would mean reading its schema again, at every step of a game.
        config["CONN_MAX_AGE"] = None
    else:
        options.setdefault("connect_timeout", 5)
        options["pool"] = {"min_size": 2, "max_size": 20, "timeout": 10}
        # Begin afresh after each failure, or the waits between tries would double to minutes.
        options["pool"] |= {"reconnect_timeout": 0.5, "reconnect_failed": lambda pool: pool.check()}
        config["ENGINE"] = "rogue_site.postgresql"
        # A frozen process loses its locks before anyone's lease runs out, or their wait does.
        config["TIMEOUTS"] = {"idle_in_transaction_session_timeout": "8s", "lock_timeout": "20s"}
    return config
