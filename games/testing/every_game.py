"""What every game must do. A game inherits these tests by naming its kit:

class TestBluff(EveryGame):
    kits = [KIT]
"""

import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise, product

from games.prompts import languages_of, prompt_for
from games.rules import replies
from games.rules.turns import ALL_SEEING, SPECTATOR, Turn, view
from games.testing.kit import Kit
from games.testing.playing import THOUGHT, experience, random_play, step


class EveryGame:
    kits: Sequence[Kit]

    def pytest_generate_tests(self, metafunc):
        """A test runs once for each variant or each secret, whichever it asks for."""
        cases = {
            "rules_settings": [(k, *variant) for k in self.kits for variant in k.variants.items()],
            "secret": [(kit, secret.name, secret) for kit in self.kits for secret in kit.secrets],
        }
        for argument in cases.keys() & metafunc.fixturenames:
            metafunc.parametrize(
                ("kit", argument),
                [(kit, case) for kit, _, case in cases[argument]],
                ids=[f"{kit.rules.name}-{name}" for kit, name, _ in cases[argument]],
            )

    def test_each_kit_has_variants_and_secrets(self):
        assert self.kits
        assert [kit.rules.name for kit in self.kits if not (kit.variants and kit.secrets)] == []

    def test_random_play_comes_to_one_end(self, kit, rules_settings):
        for seed in range(15):
            end = played(kit, rules_settings, seed)[-1]

            assert len(end.all("reveal")) == 1
            assert not end.open
            assert len(end.turns) <= end.most_turns
            assert len({turn.key for turn in end.turns}) == len(end.turns)
            assert {turn.seat for turn in end.turns} <= {"", *end.seats()}
            result = end.result()
            assert result.outcome
            assert result.roles.keys() <= set(end.seats())
            assert len({(v.seat, v.accused) for v in result.verdicts}) == len(result.verdicts)

    def test_a_game_resumes_from_any_stored_turn(self, kit, rules_settings):
        settings = kit.rules.settings_type.model_validate(
            as_stored(rules_settings.model_dump(mode="json"))
        )
        moments = played(kit, rules_settings, seed=1)
        for before, after in pairwise(moments):
            rows = [as_stored(asdict(turn)) for turn in before.turns]
            turns = [Turn(**row | {"audience": tuple(row["audience"])}) for row in rows]

            resumed = kit.rules(settings, before.seed, turns)

            assert not resumed.follow()
            assert list(resumed.open) == list(before.open)
            for request in before.open.values():
                if not request.optional:
                    assert prompt_for(resumed, resumed.open[request.key]) == prompt_for(
                        before, request
                    )
            new, expected = (game.turns[len(turns) :] for game in (step(kit, resumed, 1), after))
            assert as_stored([asdict(t) for t in new]) == as_stored([asdict(t) for t in expected])

    def test_every_request_has_a_well_formed_prompt_in_every_language(self, kit, rules_settings):
        for language in languages_of(kit.rules.name):
            settings = rules_settings.model_copy(update={"language": language})
            for game in played(kit, settings, seed=2):
                for request in game.open.values():
                    if request.optional:
                        continue
                    json.dumps(replies.schema(request))
                    # A context with no room makes the prompt forget all that it may.
                    for small, context in product((False, True), (10**6, 0)):
                        prompt = prompt_for(game, request, small=small, context_tokens=context)
                        exchanges = len(prompt) // 2 - 1
                        assert [message["role"] for message in prompt] == [
                            "system",
                            *["user", "assistant"] * exchanges,
                            "user",
                        ]

    def test_what_a_model_thinks_reaches_no_other_seat(self, kit, rules_settings):
        assert_thoughts_kept(kit, rules_settings)

    def test_nobody_is_all_seeing_before_the_reveal(self, kit, rules_settings):
        moments = played(kit, rules_settings, seed=4)
        last_hidden = [game for game in moments if not game.revealed][-1]

        assert view(last_hidden.turns, ALL_SEEING) == view(last_hidden.turns, SPECTATOR)
        assert len(view(moments[-1].turns, ALL_SEEING)) == len(moments[-1].turns)

    def test_a_secret_changes_not_one_byte_for_those_who_should_not_know_it(self, kit, secret):
        assert_kept(kit, secret)


def played(kit, settings, seed, dealt=None, **options):
    return list(random_play(kit, kit.rules(settings, str(seed)).begin(dealt), seed, **options))


def as_stored(value):
    """PostgreSQL keeps no tuples and no order of keys."""
    return json.loads(json.dumps(value, sort_keys=True))


def assert_thoughts_kept(kit, settings):
    moments = played(kit, settings, seed=3, thinking=True)
    assert THOUGHT in str([turn.private for turn in moments[-1].turns]), "nobody thought"
    for viewer in moments[0].everyone:
        everything = "".join(experience(moments, viewer))
        overhears = THOUGHT in everything.replace(f"{THOUGHT}{viewer}!", "")
        assert not overhears, f"{viewer} is told another seat's thoughts"


def assert_kept(kit, secret):
    for seed in range(3):
        one = played(kit, secret.settings, seed, secret.one)
        other = played(kit, secret.other_settings or secret.settings, seed, secret.other)
        assert one[-1].turns != other[-1].turns, "the two games do not differ"
        for viewer in secret.unaware:
            noticed = experience(one, viewer, secret.until)
            assert noticed, "the secret is out from the start"
            assert noticed == experience(other, viewer, secret.until), f"{viewer} can tell"
