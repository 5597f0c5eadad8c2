"""How the apps above this one give out and give up what they hold about a person."""

from django.dispatch import Signal

# Sent with `sessions`, a queryset, just before their person takes those games out of research.
withdrawing = Signal()
# Sent with `sessions`, a list of ids, in the transaction that is about to delete those games.
# `expired` says that time deletes them, and no person asked. Rows that CASCADE from a game
# need no receiver.
erasing_games = Signal()
# Sent once the texts of deleted games' model calls have been blanked.
calls_blanked = Signal()
# Sent with `versions`, a queryset, just before the versions of a player's case are deleted.
erasing_cases = Signal()
# Sent with `visitor`, for rows that name a person and hang on no game of theirs.
forgetting = Signal()
# Sent with `before`, a time: such rows that are older have been kept for long enough.
expiring = Signal()
# Sent with `visitor`. A receiver returns a dict, which is added to that person's download.
collecting = Signal()
