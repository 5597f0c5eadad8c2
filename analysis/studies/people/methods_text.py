from analysis.studies.plan import Plan


def people_paragraph(plan: Plan) -> str:
    """For a report's methods. Empty for a study of models alone."""
    if plan.people is None:
        return ""
    return (
        "Each game seated one person, who had consented. A browser or participant id was given "
        "one place, but deleting one's data deletes that record too, so it cannot be known "
        "whether anyone who did so took part again. Each person went to the "
        "condition with the fewest people, with ties in a shuffled order. A place was offered "
        f"again if its person left, was idle for {plan.people.idle_minutes} minutes, or had "
        "already seen the case's answer; those games are counted among the exclusions. When every "
        "place was taken, a replacement sent by Prolific shared the deal of the person who had "
        "been silent for longest, and if both finished, both games count. Games "
        "whose person withdrew consent or deleted them are in no figure. Where a measure covers "
        "both people and models, a figure that names no model is of the people alone."
    )
