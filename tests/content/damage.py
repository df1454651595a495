"""Seeded damage to plain data and to bytes."""

import copy

NUMBERS = (0, 1, -1, 2, 3, 6, 7, 10, 15, 20, 30, 50, 100, 180, 360, 1000, 100_000, 2**62, 0.1, 1e-9, 0.5)
TEXTS = ("", "nonesuch", "0", "1", "D6", "D3-1", "D6-9", "100D100", "999999", "../../x", "a\0\x1b[2J\u202eb", "x" * 500)
STRANGERS = (True, "text", 3, 2.5, [], {}, [[]], {"a": 1})


def places(value, place=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*place, key)
            yield from places(item, (*place, key))


def at(value, place):
    for key in place:
        value = value[key]
    return value


def damaged(data, random, among=None):
    """A copy with one value lost, doubled, swapped for a relative's or made extreme, and a note of which."""
    data, every = copy.deepcopy(data), list(places(data))
    place = random.choice([it for it in every if among is None or among(it)])
    holder, key, roll = at(data, place[:-1]), place[-1], random.random()
    old = holder[key]
    if roll < 0.12:
        del holder[key]
        return data, (place, "lost")
    if roll < 0.18:
        new = random.choice(STRANGERS)
    elif roll < 0.4:
        new = at(data, random.choice([it for it in every if it[-1] == key and len(it) == len(place)]))
    elif isinstance(old, bool):
        new = not old
    elif isinstance(old, int | float):
        new = random.choice(NUMBERS)
    elif isinstance(old, str):
        new = random.choice(TEXTS)
    else:
        new = random.choice((old[:1], old * 2, [], old[::-1])) if isinstance(old, list) else {}
    holder[key] = copy.deepcopy(new)
    return data, (place, new)


def scrambled(raw, random):
    """Cut short, or with a stretch lost, repeated or overwritten."""
    start = random.randrange(len(raw))
    end = start + random.choice((1, 2, 20))
    middle = random.choice((b"", raw[start:end] * 2, random.randbytes(end - start), b'"', b"\n", b"[", b"\0"))
    return raw[:start] if random.random() < 0.15 else raw[:start] + middle + raw[end:]
