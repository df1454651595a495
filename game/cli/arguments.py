"""Reading the values of flags."""

import re

from game.content.errors import ContentError

SMALLEST_PICTURE = 64
LARGEST_PICTURE = 8192


def players_from(text: str) -> tuple[str, str]:
    names = text.lower().replace(",", " ").split()
    if len(names) != 2:
        raise ContentError(f"expected two players, such as normal,random, but got '{text}'", "--players")
    return names[0], names[1]


def size_from(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,6})\s*[xX\u00d7]\s*(\d{1,6})\s*", text)
    if not found or not all(SMALLEST_PICTURE <= int(side) <= LARGEST_PICTURE for side in found.groups()):
        wanted = f"WxH, such as 1920x1080, each from {SMALLEST_PICTURE} to {LARGEST_PICTURE}"
        raise ContentError(f"expected {wanted}, but got '{text}'", "--size")
    return int(found[1]), int(found[2])


def profile_from(text: str, flag: str) -> dict[str, str]:
    """`reaver void_shields=4` becomes {"id": "reaver", "void_shields": "4"}."""
    words = re.sub(r"\s*([=+])\s*(?=[^\s=]+(?:\s|,|$))", r"\1", text).replace(",", " ").split()
    pairs: dict[str, str] = {}
    for position, word in enumerate(words):
        key, equals, value = word.partition("=") if "=" in word or position else ("id", "=", word.lower())
        if not (key and equals and value):
            raise ContentError(f"expected key=value, but got '{word}'; a profile's id may only come first", flag)
        if key.lower() in pairs:
            raise ContentError(f"'{key}' is given twice", flag)
        pairs[key.lower()] = value
    if not pairs:
        raise ContentError("expected a profile's id, key=value pairs, or an id and then pairs", flag)
    return pairs
