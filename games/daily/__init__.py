"""The daily case and the ladder. What a player has done is read from their stored games."""
