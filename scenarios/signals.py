"""How the apps above this one say what they know of a case."""

from django.dispatch import Signal

# A receiver returns a Q for the players' cases that were made without consent to research.
finding_unconsented = Signal()
