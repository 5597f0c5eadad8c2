import csv

import pytest

from rogue_common.paths import CONTENT_DIR
from rogue_games.word_wolf.nouns import nouns_of
from rogue_games.word_wolf.settings import Word


def match(language, guess, wanted, own="zzz"):
    return nouns_of(language).match(guess, wanted=Word(text=wanted), own=Word(text=own))


@pytest.mark.parametrize(
    ("language", "guess", "word"),
    [
        ("en", " “A Vineyard.” ", "vineyard"),
        ("en", "the libraries", "library"),
        ("en", "knives", "knife"),
        ("en", "snow men", "snowman"),
        ("en", "hot-tubs", "hot tub"),
        ("en", "cafe", "café"),
        ("en", "firework", "fireworks"),
        ("it", "l’ombrello", "ombrello"),
        ("it", "i mulini a vento", "mulino a vento"),
        ("it", "le biblioteche", "biblioteca"),
        ("it", "CAFFE'", "caffè"),
        ("it-CH", "uova di pasqua", "uovo di Pasqua"),
        ("fr", "THE", "thé"),
        ("en", "_sock_", "sock"),
        ("ja", "ｶﾗｽ", "カラス"),
        ("ru", "еж", "ёж"),
    ],
)
def test_case_accents_articles_and_plurals_do_not_matter(language, guess, word):
    assert match(language, guess, word) == "word"


@pytest.mark.parametrize(
    ("language", "guess", "word"),
    [
        ("en", "winery", "vineyard"),
        ("en", "vineyard or farm", "vineyard"),
        ("en", "not a vineyard", "vineyard"),
        ("en", "bee", "beer"),
        ("en", "the", "tea"),
        ("en", "?!", "tea"),
        ("it", "pizzo", "pizza"),
        ("it", "caso", "casa"),
        ("it", "pesce", "pesca"),
        ("en", "princes", "princess"),
        ("ja", "ガラス", "カラス"),
        ("hi", "दिल", "दाल"),
        ("ru", "мои", "мой"),
    ],
)
def test_a_near_miss_is_no_match(language, guess, word):
    assert match(language, guess, word) is None


def test_a_wolfs_own_word_is_never_right_even_if_it_looks_like_a_plural():
    assert match("en", "glass", "glasses", own="glass") == "own_word"
    assert match("en", "glasses", "glasses", own="glass") == "word"
    assert match("en", "the glasses", "glasses", own="glass") == "word"


@pytest.mark.parametrize("language", ["en", "it"])
def test_every_shipped_word_and_alias_is_right_for_its_own_side_only(language):
    text = (CONTENT_DIR / "fixtures" / "word_pairs" / f"{language}.csv").read_text("utf-8-sig")
    for row in csv.DictReader(text.splitlines()):
        one, other = (
            Word(text=row[side], aliases=row[f"{side}_aliases"].split("|"))
            for side in ("first", "second")
        )
        for wanted, own in [(one, other), (other, one)]:
            for name in (wanted.text, *wanted.aliases):
                assert nouns_of(language).match(name, wanted=wanted, own=own) in ("word", "alias")
                assert nouns_of(language).match(name, wanted=own, own=wanted) == "own_word"


def test_an_accent_counts_when_it_is_all_that_parts_the_pair():
    assert match("it", "il papà", "papà", own="papa") == "word"
    assert match("it", "papa", "papà", own="papa") == "own_word"


@pytest.mark.parametrize(
    ("text", "word", "is_said"),
    [
        ("私はカラスが好きです", "カラス", True),
        ("私はガラスが好きです", "カラス", False),
        ("パンダが好きです", "パン", False),
        ("我喜欢吃饺子。", "饺子", True),
        ("It is a s-o-c-k.", "sock", True),
        ("Two **socks**!", "sock", True),
        ("A socket.", "sock", False),
        ("Mio papà.", "papa", False),
    ],
)
def test_a_leak_is_found_however_it_is_written(text, word, is_said):
    said = nouns_of("en").said(text, Word(text=word), Word(text="papà"))
    assert said == (word if is_said else None)
