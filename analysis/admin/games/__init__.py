"""The list of games and each game's transcript."""
