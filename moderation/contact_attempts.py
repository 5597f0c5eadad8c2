"""Ways to reach someone outside the site, which the mode for minors refuses."""

import re
import unicodedata

from rogue_common.contacts import BLOCK, without_contacts

_LINK = re.compile(
    r"""https?://\S*
    | \bwww\.\S*
    | \b[a-z0-9-]{1,63} \. [a-z]{2,24} / \w+
    | \b[a-z0-9-]{2,63} \. (?:com|net|org|info|gg|io|ly|tv|app|xyz|eu|it|uk) \b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_STREET = re.compile(
    r"""\b\d{1,4}[A-Za-z]?,?\ (?:[A-Z][\w'’]{1,30}\ ){1,3}
        (?i:street|st|road|rd|avenue|ave|lane|drive|boulevard)\b
    | \b(?i:via|viale|vicolo|piazza|corso)\ (?:de\w{0,3}\ |di\ )?
        (?:[A-Z][\w'’]{1,30},?\ ){1,3}\d{1,4}\b
    """,
    re.VERBOSE,
)


def way_to_reach(text: str) -> str:
    """The first e-mail address, phone number, link or street address, or ""."""
    text = unicodedata.normalize("NFKC", text).replace(BLOCK, " ")
    text = "".join(letter for letter in text if unicodedata.category(letter) != "Cf")
    masked = re.search(f"{BLOCK}+", without_contacts(text))
    found = masked or _LINK.search(text) or _STREET.search(text)
    return text[found.start() : found.end()][:60] if found else ""
