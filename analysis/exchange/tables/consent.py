"""The words that players agreed to, and what they have since taken back."""

from typing import Any

from analysis.exchange.schema import TEXT, TIME, Column, SiteTable, agreeing
from participants.models import ConsentForm, Tombstone
from scenarios.digests import digest_of

# The newest form of a language is the one in force. Under this prefix, an imported one never is.
_FOREIGN = "x-"


def _ids() -> dict[Any, str]:
    """By content, since each site numbers its own forms."""
    forms = ConsentForm.objects.values_list("version", "language", "title", "summary", "text")
    return {
        version: f"consent-{digest_of([language.removeprefix(_FOREIGN), *words])[:12]}"
        for version, language, *words in forms
    }


FORMS = SiteTable(
    name="consent_forms",
    model=ConsentForm,
    meaning="One row for each consent form that a player accepted.",
    ids=_ids,
    handle="version",
    settle=agreeing(),
    own=[
        Column("consent_form_id", TEXT, "Its id.", "version", derived=True),
        Column(
            "language",
            TEXT,
            "Its language.",
            show=lambda code: code.removeprefix(_FOREIGN),
            keep=lambda code: f"{_FOREIGN}{code}",
        ),
        Column("title", TEXT, "Its title."),
        Column("summary", TEXT, "The lines shown beside the buttons."),
        Column("text", TEXT, "Its full text."),
    ],
    left_out=dict.fromkeys(["version", "author", "created_at"], "It is one site's history."),
)

TOMBSTONES = SiteTable(
    name="tombstones",
    model=Tombstone,
    meaning="One row for each game or person that was erased, or withdrawn from research. "
    "`rogue import` honours them. Take them out of any earlier export that you hold.",
    whole=True,
    key=["subject", "wish"],
    order=["subject", "wish"],
    own=[
        Column(
            "subject",
            TEXT,
            "The first 32 hex digits of the SHA-256 of `tombstone:` and a `session_id` or a "
            "`player_id`.",
        ),
        Column("wish", TEXT, "`erased` or `withdrawn`."),
        Column("asked_at", TIME, "When. A person's withdrawal covers the games begun by then."),
    ],
)
