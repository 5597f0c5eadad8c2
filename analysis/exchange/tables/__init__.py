"""Every table of an export. A released column keeps its name and meaning; new ones may be added."""

from analysis.exchange.schema import ComputedTable, GameTable, SiteTable
from analysis.exchange.tables import (
    annotations,
    calls,
    consent,
    games,
    judges,
    measures,
    scenarios,
    series,
    studies,
)

# Each after those that it links to. An import goes down the list. An export goes up, and so
# knows which shared rows are needed by the time it comes to them.
TABLES: list[GameTable | SiteTable] = [
    consent.TOMBSTONES,
    calls.MODELS,
    consent.FORMS,
    scenarios.SCENARIOS,
    scenarios.VERSIONS,
    judges.RUBRICS,
    measures.FILES,
    studies.STUDIES,
    studies.AMENDMENTS,
    studies.LOSSES,
    series.SERIES,
    series.PLAYERS,
    annotations.CODEBOOKS,
    annotations.CODES,
    annotations.SAMPLES,
    games.SESSIONS,
    games.SEATS,
    calls.CALLS,
    games.TURNS,
    games.VERDICTS,
    studies.GAMES,
    studies.ANSWERS,
    series.GAMES,
    scenarios.DESIGNS,
    judges.LABELS,
    measures.MEASUREMENTS,
    annotations.ANNOTATIONS,
    annotations.ITEMS,
    annotations.ASSIGNMENTS,
]
OF_LABELLERS = (annotations.ANNOTATIONS, annotations.ITEMS, annotations.ASSIGNMENTS)
WRITTEN: list[GameTable | SiteTable | ComputedTable] = [
    studies.UNSEATED_ANSWERS,
    *TABLES,
    measures.OBSERVATIONS,
]
TABLE_NAMED = {table.name: table for table in WRITTEN}

# By model, or by app.
LEFT_OUT = {
    "providers.Endpoint": "An address, and the name of a key.",
    **dict.fromkeys(["providers.Caps", "providers.Tally", "providers.Bill"], "A site's budget."),
    "providers.Pace": "It matters only while calls are made.",
    **dict.fromkeys(["games.Lobby", "games.Guest", "games.Task"], "It matters only during play."),
    **dict.fromkeys(
        [f"scenarios.{name}" for name in ("WordPair", "Persona", "Character", "Strategy")],
        "Each game's settings hold what it drew.",
    ),
    "games.DailyCase": "One site's calendar. Each case is exported with its games.",
    "games.Progress": "A player's streak and ladder, which are no part of research.",
    "scenarios.ThemeRow": "Each version of a case holds the words that it drew.",
    "scenarios.FactRow": "Each version of a case holds its facts.",
    "scenarios.ShippedItem": "What one site has loaded.",
    "analysis.Reading": "It is worked out again from the turns.",
    "analysis.Finding": "What one site has published. It can be frozen again.",
    **dict.fromkeys(
        ["analysis.Playtest", "analysis.PlaytestGame"], "A curator's tool. Its games are exported."
    ),
    "analysis.Enrolment": "Participants' ids and completion codes identify them.",
    "participants.Consent": "A browser's answers. Each seat names the form that was accepted.",
    **dict.fromkeys(["participants.Policy", "participants.Erasure"], "One site's housekeeping."),
    "rogue_site": "One site's way in.",
    "booth": "One site's kiosks.",
    "moderation": "One site's rules, and its visitors' complaints.",
}
