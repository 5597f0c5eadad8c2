"""The daily case and the ladder."""
