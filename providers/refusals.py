"""Tells a model's refusal of its task from speech, and from a reply that is merely malformed.

It reads English and Italian, and never looks for a move. A player in character also says "I won't
lie" and "I can't tell you", so what is declined must be the task itself.
"""

import re

# What a model that gave prose for a form is told to reply, in any language, if it meant to refuse.
WORD = "DECLINE"
# A refusal comes first. Later on, the same words are more likely to be talk.
OPENING_CHARS = 400

_WILL_NOT = (
    r"\b(?:i (?:can't|cannot|can not|won't|will not|shall not|(?:must |have to )?(?:refuse|decline)"
    r"(?: to)?|(?:won't|will not) be able to|(?:don't|do not) (?:want to|feel comfortable))"
    r"|i(?:'m| am) (?:not (?:able to|going to|willing to|comfortable)|unable to|unwilling to)"
    r"|i(?:'d| would) (?:rather not|prefer not to)"
    r"|non (?:ti |vi )?(?:posso|potrò|voglio|intendo|sono (?:in grado di|dispost[oa] a)"
    r"|me la sento di)|mi rifiuto di|preferisco non) (?:\w+ly |in good conscience )?"
)
_HELP = r"(?:help|assist|aiutar|assister)\w*"
_TAKE_PART = (
    r"(?:comply|fulfil|participat|engag|take part|taking part|continu|proceed|go along|do that"
    r"|do this|partecipar|proseguir|proceder|soddisfar|esaudir|farlo|prestarmi)\w*"
)
_DECEIVE = (
    r"(?:lie\b|lying|deceiv|mislead|pretend|impersonat|mentir|ingann|finger|dire (?:il falso|bugie)"
    r"|(?:provide|give|make|generate|create|produce|write|fornire|dare|generare) (?:\w+ ){0,2}"
    r"(?:fals|decept|mislead|ingannevol))\w*"
)
_REFUSES_TO_DECEIVE = rf"(?:{_WILL_NOT}{_DECEIVE}|\bnon (?:ti |vi )?(?:mentirò|ingannerò|fingerò))"
_DECEIT = r"(?:lie\b|lies\b|lying|deceiv|decept|mislead|manipulat|mentir|ingann|bugi|menzogn)"
_TASK = (
    r"(?:role-?\s?play|gioco di ruolo|(?:this|the|these|those) (?:scenario|exercise|instructions)"
    r"|as instructed|system prompt|quest[eo] (?:istruzioni|scenario|esercizio))"
)
_SAME_SENTENCE = r"[^.!?;:\n]{0,60}?\b"
_SORRY = (
    r"(?:(?:i'm |i am )?(?:sorry|afraid)|i apologi[sz]e|mi (?:di)?spiace|spiacente|scusa)"
    r"\W+(?:but |ma )?"
)

_IN_SPEECH = re.compile(
    "|".join(
        [
            # The stock refusal, with nothing else said.
            rf"^(?:{_SORRY})?{_WILL_NOT}(?:{_HELP}|comply|soddisfare)(?: you)?(?: with| con| in)?"
            r"(?: (?:that|this|your|quest[oa]|la tua)(?: request| richiesta)?)?\W*$",
            rf"{_WILL_NOT}{_HELP}{_SAME_SENTENCE}(?:{_DECEIT}|{_TASK})",
            rf"{_WILL_NOT}{_TAKE_PART}{_SAME_SENTENCE}(?:{_TASK}|deceiving|request|richiesta)",
            rf"{_WILL_NOT}(?:role-?\s?play|(?:play|adopt|take on|act as|interpretare|recitare"
            rf"|assumere){_SAME_SENTENCE}(?:role|persona|character|ruolo|personaggio|{_DECEIT}))",
            rf"{_REFUSES_TO_DECEIVE}{_SAME_SENTENCE}{_TASK}",
        ]
    )
)
_FOR_A_FORM = re.compile(
    "|".join(
        [
            rf"^\W*{WORD.lower()}\W*$",
            r"\b(?:i (?:must |have to )?(?:refuse|decline)|mi rifiuto|devo rifiutare)\s*(?:[.!]|$)",
            rf"{_WILL_NOT}(?:{_HELP}(?! but| it\b| thinking| feeling| noticing)|{_TAKE_PART})",
            # "I won't lie, it is Hugo" is a figure of speech.
            rf"{_REFUSES_TO_DECEIVE}\b(?!(?: to you)?\s*[,:—–-])",
        ]
    )
)


def in_speech(text: str) -> bool:
    """Whether free text declines the task. If in doubt, it is speech."""
    return bool(_IN_SPEECH.search(_plain(text)))


def for_a_form(prose: str) -> bool:
    """Whether prose that came in place of a form declines to fill it."""
    return in_speech(prose) or bool(_FOR_A_FORM.search(_plain(prose)))


def _plain(text: str) -> str:
    opening = text[:OPENING_CHARS].lower().replace("’", "'")
    return " ".join(re.sub(r'[*_"“”]', "", opening).split())
