"""Plain CSV from Excel is in the code page of the computer's language, and does not say which."""

import codecs
import re

from scenarios.files.text import BadFile, decode

_CODE_PAGES = {
    "cp1252": "ca da de en es eu fi fr ga gl id is it nb nl no pt sv",
    "cp1250": "cs hr hu pl ro sk sl sq",
    "cp1251": "be bg kk mk ru sr uk",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp874": "th",
    "cp932": "ja",
    "cp949": "ko",
    "cp950": "zh-hant",
    "gb18030": "zh zh-hans",
}
CODE_PAGE_OF = {code: page for page, codes in _CODE_PAGES.items() for code in codes.split()}
# What other code pages, and the old Macintosh one, look like when they are read as Western.
_GARBLED = re.compile(
    r"[\ufffdƒ†‡‰ˆ˜ŠšŸŽžÐðÞþÝý]|‚[^ -~]|[¡-ª¬-º¼-ÿ]{3}|[A-Za-z][¹³¯¿±][a-z]|[a-z][Ò-Õ](?![A-Z])"
)


def text_of(name: str, raw: bytes, language: str) -> str:
    if _is_unicode(raw):
        return decode(raw)
    if language in CODE_PAGE_OF:
        try:
            return decode(raw.decode(CODE_PAGE_OF[language]).encode())
        except UnicodeDecodeError:
            cause = f"it is neither UTF-8 nor in the encoding of the language “{language}”."
            raise BadFile(name, f"{cause} Save it as “CSV UTF-8” or as .xlsx.") from None
    text = decode(raw)
    if garbled := _GARBLED.search(text):
        cause = (
            "it is not UTF-8, and its letters do not look Western European. Save it as "
            "“CSV UTF-8” or as .xlsx, or give the language of the computer that saved it."
        )
        raise BadFile(name, cause, text.count("\n", 0, garbled.start()) + 1)
    return text


def _is_unicode(raw: bytes) -> bool:
    if b"\0" in raw or raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return True
    try:
        raw.decode()
    except UnicodeDecodeError:
        return False
    return True
