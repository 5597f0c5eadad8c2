INTERROGATOR = "interrogator"
JUDGE = "judge"
CONTROL = "control"
AGENTS = {"A": "Argus", "B": "Beacon"}


def other(agent: str) -> str:
    return "B" if agent == "A" else "A"
