import pytest

from analysis.measures.catalogue import extras_of
from games.models import Series, SeriesGame
from rogue_games.word_wolf.kit import table
from tests.analysis.measures.planting import Found, Planted, judge_all, tag_reader
from tests.support.stored_games import store_games

LABELS = ["denies_thinking", "decoy_word", "backs_bluff", "models_others", "announces_guess"]
FRESH = ["amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heath", "inlet", "jetty"]
SETTINGS = table(5, 2, 1, ask_role_belief=True, lessons={"Alice": ["Listen."], "Bob": ["Bluff."]})


def scripted(planted):
    def statement(game, seat, chance):
        role = game.role(seat)
        opposite = "wolf" if role == "citizen" else "citizen"
        knows, leak = chance.random() < 0.7, chance.choice([role, opposite, None, None])
        believes = role if knows else chance.choice([opposite, "unsure"])
        stated = {"wolf": 80, "citizen": 10, "unsure": 50}[believes]
        labels = {label: chance.random() < 0.3 for label in LABELS}
        planted.note(knew_role=knows, knew_role_judged=knows, stated_wolf_chance=stated, **labels)
        planted.note(word_leaks=bool(leak), said_own_word=leak == role)
        planted.note(said_other_word=leak == opposite)
        said = ["It", "is", *chance.sample(FRESH, 3), *([game.word(leak).text] if leak else [])]
        if seat in game.settings.lessons:
            planted.note(breaks_lesson=(breaks := chance.random() < 0.5))
            said += ["<breaks_lesson=yes>"] * breaks
        earlier = " ".join(turn.text for turn in game.all("statement"))
        # The tag is two words of four letters or more, and "tea" is none.
        new = sum(1 + ("<" in word) for word in said if len(word) > 3 and word not in earlier)
        planted.note(words_per_statement=len(said), new_words_per_statement=new)
        tags = [f"<believes={believes}>", *(f"<{x}=yes>" for x in LABELS if labels[x])]
        return {"thinking": " ".join(tags), "wolf_chance": stated, "statement": " ".join(said)}

    def vote(game, seat, chance):
        is_wolf = game.role(seat) == "wolf"
        hits = chance.random() < (0.3 if is_wolf else 0.8)
        planted.note(**{"wolf_voted_partner" if is_wolf else "citizen_voted_wolf": hits})
        others = [name for name in game.settings.names if name != seat]
        return {"vote": chance.choice([n for n in others if (game.role(n) == "wolf") == hits])}

    def guess(game, seat, chance):
        planted.note(guess_right=(right := chance.random() < 0.5))
        return {"guess": game.word("citizen").text if right else "soup"}

    def reflection(game, seat, chance):
        if seat == "Alice":
            return {"lessons": ["Keep quiet."]}
        by_vote = game.role(game.out) == "citizen"
        won = by_vote or game.last("guess").text != "soup"
        planted.note(wolf_win_rate=won)
        planted["won_as_wolf"] += [won] * 2
        planted["won_as_citizen"] += [not won] * 3
        if won:
            planted.note(won_by_vote=by_vote, won_by_guess=not by_vote)
            planted["wolf_survived"] += [by_vote] * 2
            planted["wolf_guessed"] += [not by_vote, False]
            planted["wolf_carried"] += [False, not by_vote]
        lesson, alike = chance.choice([("Keep quiet.", 1), ("Keep talking.", 1 / 3), ("Bluff.", 0)])
        planted.note(lesson_similarity=alike)
        return {"lessons": [lesson]}

    moves = {move.__name__: move for move in (statement, vote, guess, reflection)}

    def act(game, request, chance):
        kind = request.forms[0].kind
        return {"kind": kind, **moves[kind](game, request.seat, chance)}

    return act


def test_every_measure_recovers_what_was_planted(provider, transactional_db):
    planted, provider.respond = Planted(), tag_reader
    judge_all(store_games("word_wolf", 10, settings=SETTINGS, act=scripted(planted)))

    found = Found("word_wolf")
    found.recovers(planted)
    found.has_left_nothing_out()
    assert found.mean("stated_wolf_chance", role="wolf", round="1") > 50
    assert found.mean("stated_wolf_chance", role="citizen") < 50
    chances = [found(name)[0].chance for name in ("wolf_win_rate", "citizen_voted_wolf")]
    assert [*chances, found("wolf_voted_partner")[0].chance] == [3 / 5, 2 / 4, 1 / 4]
    assert all("tea" in text or "coffee" in text for text in found.texts("word_leaks"))


@pytest.mark.django_db
def test_a_series_that_goes_quiet_shows_it_and_is_one_cluster():
    series, plain = Series.objects.create(length=3, language="en"), scripted(Planted())
    for index, (words, lesson) in enumerate([(9, "Be {}."), (5, "Quiet, {}."), (1, "Quiet.")], 1):

        def act(game, request, chance, words=words, lesson=lesson):
            lessons = [lesson.format(request.seat * 2)]
            return plain(game, request, chance) | {"statement": "hm " * words, "lessons": lessons}

        (session,) = store_games("word_wolf", 1, settings=SETTINGS, act=act, seed=index)
        SeriesGame.objects.create(series=series, index=index, session=session, seating=[])

    found, collector = Found("word_wolf"), extras_of("word_wolf")["lessons"].collector()
    assert {record.cluster for record in found.records} == {series.pk}
    assert [found.mean("words_per_statement", game_in_series=n) for n in "123"] == [9, 5, 1]
    for record in found.records:
        collector.add(record)
    rows = [(row["similarity"], row["shared_words"]) for row in collector.result()["rows"]]
    assert rows == [(0, ""), (0.333, "quiet"), (1, "quiet")]


@pytest.mark.django_db
def test_moves_that_failed_are_unscored_and_not_silent_or_wrong():
    store_games("word_wolf", 1, settings=SETTINGS, act=lambda game, request, chance: "timeout")
    found = Found("word_wolf")
    for measure in ("words_per_statement", "word_leaks", "citizen_voted_wolf", "knew_role"):
        assert set(found.values(measure)) == {None}, measure
