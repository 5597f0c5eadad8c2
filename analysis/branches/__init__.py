"""Replays of the rest of a game from one of its turns, and how their outcomes compare."""
