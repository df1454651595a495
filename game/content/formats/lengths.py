"""Lengths as people write them: 24, 24", 24 in, 2 ft, 1½", 60cm."""

import re

_INCHES = ("inches", "inch", "ins", "in", '"', "''", "\u201d", "\u201c", "\u2033", "\u2019\u2019")
_FEET = ("feet", "foot", "ft", "'", "\u2019", "\u2032")
_CENTIMETRES_IN = {
    **dict.fromkeys(_INCHES, 2.54),
    **dict.fromkeys(_FEET, 30.48),
    **dict.fromkeys(("centimetres", "centimeters", "cms", "cm"), 1.0),
    **dict.fromkeys(("millimetres", "millimeters", "mm"), 0.1),
}
_FRACTIONS = {"": 0, "\u00bc": 0.25, "\u00bd": 0.5, "\u00be": 0.75}
_LENGTH = re.compile(r"([+-]?)(\d{0,12}(?:[.,]\d{1,20})?) ?([\u00bc-\u00be]?) ?(\D*?)\.?")
_DECIMALS = 6  # so that 60.96cm is exactly 24 inches


def length_from(text: str, unit: str) -> float:
    """In `unit`, which a bare number is taken to be in. Raises ValueError, with a message for the player."""
    found = _LENGTH.fullmatch(" ".join(text[:60].lower().replace("\u2212", "-").split()))
    if not found or not (found[2] or found[3]) or (found[4] or unit) not in _CENTIMETRES_IN:
        raise ValueError(f"'{text[:60]}' is not a length such as 24, 24\", 24 in or 60cm")
    sign, digits, fraction, given = found.groups()
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        raise ValueError(f"'{text}' is ambiguous: write {digits.replace(',', '')} or {digits.replace(',', '.')}")
    number = (float(digits.replace(",", ".") or 0) + _FRACTIONS[fraction]) * (-1 if sign == "-" else 1)
    ratio = _CENTIMETRES_IN[given or unit] / _CENTIMETRES_IN[unit]
    return number if ratio == 1 else round(number * ratio, _DECIMALS)
