"""Bluff: roll a die in secret, name any number, and see whether you are believed."""
