"""Optional rules and doubtful rulings."""

from game.engine.setup import Switch

DEPLOY = Switch("deploy", "Players deploy their own armies", "titans.deployment")
CORE_MELEE = Switch("core-melee", "Titans fight by the base game's combat rules", "titans.melee.systems")
HOLOFIELD_NET = Switch("holofield-net", "Holofield modifiers already include speed", "titans.holofield")
TITANS_NEAREST = Switch("titans-nearest", "Titans must fire at the nearest target too", "titans.base.targets")
POWERCLAW = Switch("powerclaw", "Powerclaws are Strength 8, D6 damage", "dreadnoughts.option.powerclaw")
CHAINFIST = Switch("chainfist", "Dreadnoughts may carry chain-fists", "dreadnoughts.option.chainfist")
RARITY = Switch("rarity", "At most two Dreadnoughts per 1,000 points", "dreadnoughts.option.rarity")
STRICT_RARITY = Switch("strict-rarity", "At most one Dreadnought per 1,000 points", "dreadnoughts.option.rarity")

SWITCHES = (DEPLOY, CORE_MELEE, HOLOFIELD_NET, TITANS_NEAREST, POWERCLAW, CHAINFIST, RARITY, STRICT_RARITY)
