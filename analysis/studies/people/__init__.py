"""Studies that seat a person in each game: entry, assignment, budget, judging and debrief."""
