import pytest

from moderation.contact_attempts import way_to_reach
from rogue_common.contacts import BLOCK, without_contacts


@pytest.mark.parametrize(
    ("before", "detail", "after"),
    [
        ("scrivi a ", "niccolò.d'amico+x@posta.example.it", "."),
        ("連絡は", "taro@example.jp", "まで"),
        ("電話は", "０９０－１２３４－５６７８", "です"),
        ("call ", "(555) 010-4477", "!"),
        ("", "+44 (0)20 7946 0958", ""),
        ("", "333- 123  4567", ""),
        ("ring ", "558 1234", ""),
        ("tel:", "3331234567", ""),
        ("", "06.12.34.56.78", " merci"),
        ("", "040/558 1234", ""),
        ('"', "jos\\u00e9@example.es", '"'),
    ],
)
def test_contact_details_are_masked_as_people_write_them(before, detail, after):
    assert without_contacts(before + detail + after) == before + BLOCK * len(detail) + after


@pytest.mark.parametrize(
    "text",
    ["At 02:10 on 2026-12-25 08:30", "il 25/12/2026", "1939-1945", "1.250.000 euro", "@Bob, 1234"],
)
def test_dates_and_amounts_are_not_taken_for_phone_numbers(text):
    assert without_contacts(text) == text


@pytest.mark.parametrize(
    "contact",
    ["kid@example.org", "333 123 4567", "discord.gg/abc123", "t.me/kid", "www.example.de",
     "example.com", "12 Elm Street", "via Giuseppe Verdi 4"],
)  # fmt: skip
def test_a_way_to_reach_someone_is_found(contact):
    assert way_to_reach(f"Try {contact} today") == contact
    assert way_to_reach("\u200b".join(contact)) == contact


@pytest.mark.parametrize(
    "text", ["Was it 1000000 fish?", "Yes/no, e.g. at 9.30/10", "3 cats ran down the street", "█"]
)
def test_ordinary_questions_are_no_way_to_reach_anyone(text):
    assert way_to_reach(text) == ""
