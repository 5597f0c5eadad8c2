"""How the apps above this one say what they know of a case."""

from django.dispatch import Signal

# A receiver returns a Q for the players' cases that were made without consent to research.
finding_unconsented = Signal()
# A receiver returns a Q for the cases that only their makers may see.
finding_hidden_cases = Signal()
# Sent with `scenario` before a curator publishes it. A receiver says no by raising NotReady.
publishing_case = Signal()
