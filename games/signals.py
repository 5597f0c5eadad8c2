"""How the apps above this one take part in a game. A receiver says no by raising a Refusal."""

from django.dispatch import Signal

# Sent with `session` and `seats`, before either is saved, so that a receiver may fill them in.
session_starting = Signal()
# Awaited with `session`, `seat` and the raw `action` of a person or a program, before it is played.
seat_acting = Signal()
# Awaited with `session` before a model is asked. A receiver may answer with a function that refuses
# an action; the reply is then not streamed, and a refused one is asked for again.
model_asked = Signal()
# Sent with `session` and `seat` as its person leaves or is timed out, and `early` if their result
# was still open. A receiver may answer with the model that is to stand in.
seat_leaving = Signal()
# Sent with `session` and any `cause` that cut it short, inside the transaction that ends it.
session_ended = Signal()
# Sent with `visitor` (maybe empty) and `request` (None when a game starts). A receiver that returns
# True means: ask for no consent here, record none, and keep this person's games out of research.
consent_barred = Signal()
# A receiver returns a Q for the games that only their own players may see.
finding_hidden_games = Signal()
# Sent with `subject` and `live` before a stranger is shown a game or a case, or with None, the
# list of games. A receiver says no by raising `access.Closed`.
showing = Signal()
# Sent with `request` when a browser needs a name. A receiver may return one.
naming_visitor = Signal()
