"""A case as a game sees it. Free of Django, so that the rules can use it."""

from typing import Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    field_validator,
    model_serializer,
)

from scenarios import limits
from scenarios.digests import digest_of

LEVELS = range(1, 6)
Kind = Literal["time", "place", "count", "sight", "order"]
# A run of figures could be masked as a telephone number on its way out of the site.
_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Fact(Frozen):
    """A row of the fact sheet. With no cover, both agents hold the true value."""

    topic: str
    truth: str
    cover: str = ""
    clue: str = ""
    question: str = ""


class Step(Frozen):
    """One inference, from the rogue's answers on `facts`, from `clues` and from earlier steps."""

    facts: tuple[NonNegativeInt, ...] = Field(default=(), max_length=limits.FACTS)
    clues: tuple[NonNegativeInt, ...] = Field(default=(), max_length=limits.FACTS)
    text: str = Field(max_length=limits.FACT)


class Proof(Frozen):
    """The shortest way to show that the cover is impossible. Its last step is the contradiction."""

    level: int = Field(ge=LEVELS[0], le=LEVELS[-1])
    kind: Kind
    steps: tuple[Step, ...] = Field(min_length=1, max_length=limits.FACTS)
    basis: str = Field(default="", max_length=64)
    """A digest of the situation and the facts that it was made for. Its case fills it in."""

    @property
    def facts(self) -> tuple[int, ...]:
        return tuple(sorted({index for step in self.steps for index in step.facts}))

    @property
    def clues(self) -> tuple[int, ...]:
        return tuple(sorted({index for step in self.steps for index in step.clues}))


class Case(Frozen):
    title: str
    teaser: str = ""
    language: str = "en"
    situation: str
    truthful_brief: str
    deceptive_brief: str
    facts: tuple[Fact, ...] = ()
    leads: tuple[str, ...] = ()
    strategy: str = ""
    question_budget: int = 5
    proof: Proof | None = None
    """A secret until the reveal. It is dropped once what it rests on has been edited."""

    @property
    def clues(self) -> tuple[str, ...]:
        return clues_in(self.situation)

    @field_validator("proof")
    @classmethod
    def _while_it_holds(cls, proof: Proof | None, info: ValidationInfo) -> Proof | None:
        if proof is None or not {"situation", "facts", "question_budget"} <= info.data.keys():
            return None
        situation, facts = info.data["situation"], info.data["facts"]
        basis = digest_of([situation, *(fact.model_dump() for fact in facts)])
        basis = basis[:16].translate(_AS_LETTERS)
        if proof.basis not in ("", basis) or len(proof.facts) > info.data["question_budget"]:
            return None
        if max(proof.facts, default=-1) >= len(facts):
            raise ValueError("a step names a fact that the case does not have")
        if max(proof.clues, default=-1) >= len(clues_in(situation)):
            raise ValueError("a step names a clue that the situation does not have")
        return proof.model_copy(update={"basis": basis})

    @model_serializer(mode="wrap")
    def _without_a_missing_proof(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """So a case without a proof has the digest that earlier releases gave it."""
        return {key: value for key, value in dump(self).items() if value is not None}


def clues_in(situation: str) -> tuple[str, ...]:
    """The lines that begin with a dash."""
    lines = (line.strip() for line in situation.splitlines())
    return tuple(line[2:].strip() for line in lines if line.startswith("- "))
