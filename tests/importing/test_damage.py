"""Limits, and files that are damaged at random."""

import base64
import json
import struct
import zlib
from random import Random

import pytest

from game import catalog
from game.content.errors import ContentError
from tests.importing.files import company, hall, pick, picture, roster, troop, zipped

ODD = (
    None, "", "-", "*", "²", "x" * 300, "99999999999999999999", "D/0", "Heavy 0", "0-0", -1, 0, 0.5, 3, 1e308, 70, True,
    [], {}, [[]], "\0\u202e", "Walker", "Blast (99)", "unit", "model", "nan",
)  # fmt: skip


def vast_png(side):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    head = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    return base64.b64encode(b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT")).decode()


def nested(depth):
    return pick("Doll", nested(depth - 1)) if depth else pick("Hero", troop("Hero"))


REFUSED = {
    "DOCTYPE": lambda: '<!DOCTYPE roster [<!ENTITY a "aaaa">]><roster name="&a;"/>',
    "undefined entity": lambda: '<roster name="&a;"/>',
    "line 2: not valid XML": lambda: roster(company())[:900],
    "not valid JSON": lambda: roster(company(), "json")[:900],
    "nested too deeply": lambda: roster([nested(40)]),
    "nested too": lambda: roster([nested(40)], "json"),
    "too deeply": lambda: '{"roster":' + "[" * 100_000,
    "unzipped, it may have 64 MB": lambda: zipped(bytes(65 * 2**20)),
    "zip file is damaged": lambda: zipped(roster(company()))[:300],
    "catalogue, not an army list": lambda: "<catalogue/>",
    "no models": lambda: roster([pick("Doctrine")]),
    "a unit may have 100": lambda: roster([pick("Horde", troop("Thrall"), number=101)]),
    r"selections\[0\].number": lambda: roster([pick("Horde", troop("Thrall"), number=10**9)]),
    "200 units": lambda: roster([pick("Hero", troop("Hero"))] * 201),
    "this is not a BattleScribe": lambda: "Dear diary",
    "empty": lambda: " ",
    "image: the picture is 13,000 by 13,000": lambda: hall(image=vast_png(13_000)),
    "16,384 pixels a side": lambda: hall(image=vast_png(60_000)),
    "not a PNG, JPEG or WebP": lambda: hall(image=picture("BMP")),
    "picture is damaged": lambda: hall(image=picture()[:120]),
    "100,000 points": lambda: hall(line_of_sight=[[{"x": 1, "y": 1}] * 100_001]),
    r"portals\[0\]: object missing required field `bounds`": lambda: hall(portals=[{}]),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(bring, cause):
    with pytest.raises(ContentError, match=f"theirs.dat.*{cause}"):
        bring(REFUSED[cause]())


def slots(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from slots(value)


def damaged(tree, random):
    for node, key in random.sample(list(slots(tree)), random.choice((1, 1, 4))):
        node[key] = json.loads(json.dumps(random.choice(ODD)))
    return tree


def scratched(data, random):
    data = bytearray(data)
    for _ in range(random.randint(1, 3)):
        data[random.randrange(len(data))] = random.randrange(256)
    return bytes(data)


def survives(bring, data, path):
    """Whether it came in. What does must be written, and pass the checks."""
    try:
        result = bring(data)
    except ContentError as error:
        assert error.file.name == "theirs.dat" and "Error" not in error.cause
        return False
    result.store(path)
    if result.summary()["kind"] == "army":
        assert catalog.load_army(path) == result.army
    else:
        assert catalog.load_setup(path).scenario.terrain == result.setup.scenario.terrain
    return True


def test_a_damaged_list_comes_in_or_gives_a_clear_error(bring, tmp_path):
    random, text, xml = Random(1), roster(company(), "json"), roster(company()).encode()
    files = [damaged(json.loads(text), random) for _ in range(60)]
    files += [scratched(data, random) for data in (xml, zipped(xml)) for _ in range(20)]
    assert {survives(bring, file, tmp_path / "out.toml") for file in files} == {True, False}


def test_a_damaged_map_comes_in_or_gives_a_clear_error(bring, tmp_path):
    random = Random(1)
    files = [damaged(hall(), random) for _ in range(24)]
    files += [hall(image=base64.b64encode(scratched(base64.b64decode(picture()), random)).decode()) for _ in range(4)]
    assert {survives(bring, file, tmp_path / "out.toml") for file in files} == {True, False}
