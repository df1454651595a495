"""Text from a file, made fit to show: it can never steer a terminal, reorder a line or break a drawing."""

import re
import unicodedata
from typing import Any

_BREAKS = re.compile("[\t\n\v\f\r\x85\u2028\u2029\xa0\u202f]")  # and no-break spaces
# Controls, marks of direction, invisible spaces, halves of a character, and the two characters that XML forbids.
_UNSEEN = re.compile(
    "[\0-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def plain_text(text: str) -> str:
    """On one line, with its accents composed."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", _UNSEEN.sub("", _BREAKS.sub(" ", text)))


def plain_lines(text: str) -> str:
    return "\n".join(map(plain_text, text.split("\n")))


def plain_throughout(value: Any) -> Any:
    """A copy of plain data, with all its text made plain."""
    if isinstance(value, dict):
        return {plain_text(key): plain_throughout(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain_throughout(item) for item in value]
    return plain_lines(value) if isinstance(value, str) else value


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it spares the capitals of any names further on."""
    return text[:1].upper() + text[1:]


def word(text: str) -> str:
    """The one spelling of an id."""
    return plain_text(unicodedata.normalize("NFKC", plain_text(text)).strip().lower())


def likeness(key: str) -> str:
    """The same for `Void Shields`, `void-shields` and `void_shields`."""
    return word(key).replace("_", "-").replace(" ", "-")
