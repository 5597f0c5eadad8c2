"""Studies that seat people: entry, questionnaires, the waiting room, budget and debrief."""
