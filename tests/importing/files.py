"""Small lists and maps, written in each of the formats that other programs use."""

import base64
import io
import json
import zipfile
from xml.etree import ElementTree

from PIL import Image

SEVENTH = "e1ebd931-a209-3ce4-87b4-d9918d25530b"
SCHEMAS = ("1.15", "2.01", "2.03", "json")
RED, BLUE = (200, 30, 30), (30, 30, 200)


def line(name, kind, columns, values):
    return name, kind, dict(zip(columns.split(","), values.split("|"), strict=True))


def troop(name, values="Infantry|4|4|4|4|1|4|1|8|3+"):
    return line(name, "Unit", "Unit Type,WS,BS,S,T,W,I,A,Ld,Save", values)


def gun(name, values):
    return line(name, "Weapon", "Range,Strength,AP,Type", values)


def hull(name, values):
    return line(name, "Vehicle", "BS,Front,Side,Rear,HP,Type", values)


def pick(name, *parts, kind="upgrade", number=1, points=0, category=""):
    """Its parts are profiles (tuples), rules (text) and further selections."""
    profiles, rules, children = ([part for part in parts if isinstance(part, it)] for it in (tuple, str, dict))
    facts = {"name": name, "type": kind, "number": number, "points": points, "category": category}
    return facts | {"profiles": profiles, "rules": rules, "selections": children}


def company():
    """560 points and 15 models."""
    rifle = gun("Storm rifle", '24"|4|5|Rapid Fire')
    seats = line("Mule", "Transport", "Capacity,Fire Points", "Ten models|Two hatches")
    mule = pick("Mule", hull("Mule", "4|11|11|10|3|Vehicle (Tank, Transport)"), seats, "Repair", points=35)
    cloak = line("Mirror cloak", "Wargear Item", "Description", "It gives a 4+ invulnerable save.")
    strider = line("Strider", "Walker", "WS,BS,S,Front,Side,Rear,I,A,HP,Type", "4|4|6|12|12|10|4|2|3|Vehicle (Walker)")
    cannon = gun("Long cannon", '12" - 48"|8|3|Ordnance 1, Large Blast, Pinning')
    return [
        pick("Doctrine", pick("Night raid")),
        pick(
            "Marshal Renée",
            troop("Marshal", "Infantry (Character)|6|5|4|4|3|5|3|10|3+"),
            "Independent Character",
            "Eternal Warrior",
            pick("Axe", gun("Axe", "-|+1|2|Melee, Unwieldy"), points=15),
            pick("Mirror cloak", cloak),
            kind="unit",
            points=85,
            category="HQ",
        ),
        pick(
            "Line Squad",
            pick("Troopers", troop("Trooper"), kind="model", number=9, points=126),
            pick("Sergeant", troop("Sergeant", "Infantry (Character)|4|4|4|4|1|4|2|9|3+"), kind="model", points=14),
            pick("Storm rifles", rifle),
            pick("Fusion gun", gun("Fusion gun", '12"|8|1|Assault 1, Melta'), points=10),
            mule,
            kind="unit",
            category="Troops",
        ),
        pick("Strider", strider, pick("Claw", gun("Claw", "-|x2|2|Melee")), kind="model", points=95),
        pick(
            "Battery",
            pick(
                "Gun tank",
                hull("Gun tank", "3|13|11|10|3|Tank"),
                pick("Cannon", cannon, number=2),
                number=2,
                points=180,
            ),
            kind="unit",
        ),
    ]


def roster(selections, schema="2.03", game="Warhammer 40,000 7th Edition", game_id=SEVENTH):
    force = {"selections": [_selection(each, schema) for each in selections]}
    if schema == "1.15":
        groups = zip(selections, force["selections"], strict=True)
        force = {"categories": [{"name": each["category"], "selections": [made]} for each, made in groups]}
    tree = {"name": "Grey Company", "gameSystemId": game_id, "gameSystemName": game, "forces": [{"forces": [force]}]}
    if schema == "json":
        return json.dumps({"roster": tree}, ensure_ascii=False)
    root = _element("roster", tree | {"xmlns": "http://www.battlescribe.net/schema/rosterSchema"})
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode")


def _selection(each, schema):
    kind = {"1.15": "type", "2.01": "profileTypeName"}.get(schema, "typeName")
    value = "value" if schema in ("1.15", "2.01") else "$text"
    made = {key: each[key] for key in ("name", "type", "number")}
    made["rules"] = [{"name": rule} for rule in each["rules"]]
    made["profiles"] = [
        {"name": name, kind: of, "characteristics": [{"name": key, value: it} for key, it in values.items()]}
        for name, of, values in each["profiles"]
    ]
    made["selections"] = [_selection(child, schema) for child in each["selections"]]
    if schema == "1.15":
        return made | {"points": each["points"]}
    costs = [{"name": " PL", "value": 3}, {"name": "pts", "value": each["points"]}]
    return made | {"costs": costs, "categories": [{"name": each["category"], "primary": "true"}]}


def _element(tag, node):
    element = ElementTree.Element(tag)
    for key, value in node.items():
        if isinstance(value, list):
            ElementTree.SubElement(element, key).extend(_element(key[:-1], item) for item in value)
        elif key == "$text":
            element.text = value
        else:
            element.set(key, str(value))
    return element


def zipped(data, name="list.ros"):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return file.getvalue()


def picture(kind="PNG"):
    """Red on the left, and blue on the right."""
    image = Image.new("RGB", (120, 80), RED)
    image.paste(BLUE, (60, 0, 120, 80))
    image.save(file := io.BytesIO(), kind)
    return base64.b64encode(file.getvalue()).decode()


def hall(**changes):
    """12 by 8 cells. A room from 2, 2 to 10, 6 has a closed door in its west wall and an open one in its east."""

    def points(*pairs):
        return [{"x": x + 5, "y": y + 3} for x, y in pairs]

    return {
        "format": 0.3,
        "resolution": {"map_origin": {"x": 5, "y": 3}, "map_size": {"x": 12, "y": 8}, "pixels_per_grid": 10},
        "line_of_sight": [
            points((2, 3.5), (2, 2), (2, 2), (10, 2), (10, 3.5)),
            points((10, 4.5), (10, 6), (2, 6), (2, 4.5)),
            points((40, 2), (44, 2)),
        ],
        "portals": [
            {"bounds": points((2, 3.5), (2, 4.5)), "closed": True},
            {"bounds": points((10, 3.5), (10, 4.5)), "closed": False},
            {"bounds": points((40, 2), (41, 2)), "closed": True},
        ],
        "image": picture(),
    } | changes
