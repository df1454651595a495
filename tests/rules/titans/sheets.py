"""Fixed numbers for the movement tests, so that tuning the shipped profiles cannot change what they expect."""


def pin_sheets(table):
    def titan(name, width, toughness, titan_class, damage, **more):
        classes = {titan_class: {"points": 1000, "damage": damage, "shields": 2}}
        table.define(name, width=width, toughness=toughness, classes=classes, **more)

    titan("knight", 3.5, 10, "2", 20, speeds={"slow": 6, "combat": 14}, knee=1.6)
    titan("warhound", 5, 10, "3", 41, speeds={"slow": 6, "combat": 12, "fast": 20}, knee=2.4)
    titan("reaver", 7, 11, "4a", 60, speeds={"combat": 10, "fast": 16}, knee=3.8)
    titan("gargant", 9, 12, "5a", 60, speeds={"combat": 8, "fast": 12}, waist=False)
    table.define("marine-dreadnought", width=1.8, move=6)
    table.define("sentinel", speeds={"slow": 6, "combat": 12, "fast": 18})
    table.define("guardsman", like="guard", models=1, name="Guardsman")
    return table
