"""What is stored about a game, as the measures read it: its turns, calls and judges' labels."""
