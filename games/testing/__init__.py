"""The tests that every game inherits, and what a game hands to them."""
