"""Optional rules and doubtful rulings."""

from game.engine.setup import Switch

DEPLOY = Switch("deploy", "Players deploy their own armies", "siege.deployment")
ESCALATION = Switch("escalation", "Super-heavies, void shields and armour 15 walls", "siege.fortress.armour")
GENERATOR = Switch("generator", "The generator, if there is one, can be sabotaged", "siege.generator", default=True)
MUST_EXCEED = Switch("must-exceed", "Only penetrating hits harm the fortress", "siege.fortress.resistance")

SWITCHES = (DEPLOY, ESCALATION, GENERATOR, MUST_EXCEED)
