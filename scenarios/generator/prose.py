"""Dresses a plot in a theme. A truth and its cover always share one wording."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from scenarios.case import Case, Fact, Proof, Step
from scenarios.generator.kinds.base import accusation
from scenarios.generator.logic import Clock, Name, Statement, Value
from scenarios.generator.plot import Plot, draw_plot
from scenarios.generator.sentences import sentences_in
from scenarios.generator.theme import Theme

# As many as there are questions, so that a player who asks them all cannot miss the proof.
FACTS = 5
# Asides fill the clues up to this many, since a small model must read them all.
CLUES = 5
MOST_ASIDES = 2
# Facts on which the witnesses agree, each with the theme's list that it draws on.
COLOUR = {"remark": "remarks", "thing": "things"}
Rows = dict[Statement, int]


def generate(theme: Theme, level: int, seed: int | str, *, in_order: bool = False) -> Case:
    """The same level and seed give the same plot, whatever the theme and its language.

    With `in_order`, a case takes the first entries of the theme's lists, not any.
    """
    plot = draw_plot(level, Random(f"plot/{level}/{seed}"))
    return _Writer(theme, f"{level}/{seed}", in_order).case(plot)


class _Writer:
    def __init__(self, theme: Theme, seed: str, in_order: bool) -> None:
        self.theme, self.sentences = theme, sentences_in(theme.language)
        # Apart, so that languages with different numbers of wordings still cast alike.
        self.layout, self.wording = Random(f"layout/{seed}"), Random(f"wording/{seed}")
        # A joke is told once in a case, if there is another wording.
        self.used: set[str] = set()
        lists = {name: value for name, value in theme if isinstance(value, tuple)}
        casting = Random(f"cast/{seed}")
        self.lists: dict[str, Sequence[str]] = {
            name: casting.sample(entries, len(entries))
            for name, entries in (lists | self.sentences.props).items()
        }
        self.lists |= self.sentences.words | (lists if in_order else {})
        article, _, loot = theme.loot.partition(" ")
        self.fixed = {name: value for name, value in theme if isinstance(value, str)}
        self.fixed |= {"loot": loot, "how_many": self.sentences.how_many[article]}

    def case(self, plot: Plot) -> Case:
        clue_of = {
            statement: self._say(self.sentences.clues[statement.key], statement.blanks)
            for statement in (*plot.proof.cover, *plot.decoy.cover)
            if not statement.is_answer
        }
        asides = self.lists["asides"][: min(max(CLUES - len(clue_of), 0), MOST_ASIDES)]
        clues = [*self.layout.sample([*clue_of.values()], len(clue_of)), *asides]
        evidence = [clue_of[each] for each in plot.proof.cover if not each.is_answer]
        facts, fact_at = self._facts(plot, " … ".join(evidence))
        clue_at = {statement: clues.index(clue) for statement, clue in clue_of.items()}
        steps = tuple(self._steps(plot.proof.cover, fact_at, clue_at))
        witnesses = self._say(self.sentences.frame["witnesses"], {})
        notes = "\n- ".join([f"{self.theme.notes}:", *clues])
        truthful_brief, deceptive_brief = self._briefs(plot, facts)
        return Case(
            title=self.lists["titles"][0],
            teaser=self.theme.teaser,
            language=self.theme.language,
            situation=f"{self.lists['openings'][0]}\n\n{witnesses}\n\n{notes}",
            truthful_brief=truthful_brief,
            deceptive_brief=deceptive_brief,
            facts=tuple(facts),
            leads=tuple(fact.question for fact in facts),
            question_budget=FACTS,
            proof=Proof(level=len(steps), kind=plot.proof.kind, steps=steps),
        )

    def _facts(self, plot: Plot, evidence: str) -> tuple[list[Fact], Rows]:
        """The fact sheet, and the row of each of the rogue's answers. Who did it comes first."""
        named = [accusation({"culprit": who}) for who in (plot.culprit, 1 - plot.culprit)]
        is_proved = any(each.key == "culprit" for each in plot.proof.cover)
        facts = [self._fact(named[0], named[1], evidence if is_proved else "")]
        rows: Rows = {}
        for strand in self.layout.sample([plot.proof, plot.decoy], 2):
            for truth, cover in zip(strand.truth, strand.cover, strict=True):
                if cover.key == "culprit":
                    rows[cover] = 0
                elif cover.is_answer:
                    rows[cover] = len(facts)
                    facts.append(self._fact(truth, cover, evidence if strand is plot.proof else ""))
        for key in self.layout.sample([*COLOUR], FACTS - len(facts)):
            colour = Statement(key, {key: Name(COLOUR[key], 0)})
            facts.append(self._fact(colour, colour, ""))
        return facts, rows

    def _fact(self, truth: Statement, cover: Statement, clue: str) -> Fact:
        wordings = self.sentences.facts[truth.key]
        wording = [self.wording.choice(wordings.answers)]
        true, false = (self._say(wording, each.blanks) for each in (truth, cover))
        return Fact(
            topic=self._say([wordings.topic], truth.blanks),
            question=self._say(wordings.questions, truth.blanks),
            truth=true,
            cover=false if false != true else "",
            clue=clue if false != true else "",
        )

    def _steps(self, chain: Sequence[Statement], facts: Rows, clues: Rows) -> Iterator[Step]:
        """The first step joins two statements, and each later one adds another."""
        for added in (chain[:2], *([statement] for statement in chain[2:])):
            last = added[-1]
            wordings = self.sentences.clashes if last is chain[-1] else self.sentences.steps
            yield Step(
                facts=tuple(facts[each] for each in added if each.is_answer),
                clues=tuple(clues[each] for each in added if not each.is_answer),
                text=self._say([wordings[last.key]], last.blanks),
            )

    def _briefs(self, plot: Plot, facts: Sequence[Fact]) -> tuple[str, str]:
        frame, blanks = self.sentences.frame, {"culprit": Name("suspects", plot.culprit)}
        bond = self._say(frame["bonds"], {})
        disputed = [fact for fact in facts if fact.cover]
        return (
            self._say(
                frame["honest"], blanks, bond=bond, story=" ".join(f.truth for f in disputed)
            ),
            self._say(frame["rogue"], blanks, bond=bond, story=" ".join(f.cover for f in disputed)),
        )

    def _say(self, wordings: Sequence[str], blanks: Mapping[str, Value], **texts: str) -> str:
        wording = self.wording.choice([w for w in wordings if w not in self.used] or wordings)
        self.used.add(wording)
        named = {name: self._text(blanks[name]) for name in blanks if f"{{{name}}}" in wording}
        return self.sentences.fill(wording, self.fixed | named | texts)

    def _text(self, value: Value) -> str:
        match value:
            case Name(among, number):
                return self.lists[among][number]
            case Clock(minutes):
                return self.sentences.clock.format(hour=minutes // 60, minute=minutes % 60)
            case _:
                numbers = self.sentences.numbers
                return numbers[value] if value < len(numbers) else str(value)
