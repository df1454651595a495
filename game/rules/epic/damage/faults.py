"""What lasting critical damage is called, and what it does."""

CRITICALS = ("link", "control", "targeting", "reactor", "structure", "network")
REPAIRABLE = ("link", "control", "targeting", "network")
_ON_A_BODY = {
    "link": ("Reactor link damaged", "cannot move"),
    "control": ("Mind impulse unit damaged", "fails its test"),
    "sensorium": ("Sensorium destroyed", "no +1 to hit"),
    "targeting": ("Targeting damaged", "-1 to hit"),
    "reactor": ("Plasma reactor damaged", "may explode"),
    "structure": ("Structure damaged", "D3 more damage"),
    "network": ("Command network down", "no CC or FF"),
    "breach": ("Reactor breached", "may explode"),
    "fire": ("On fire", "1 damage a turn"),
    "stagger": ("Staggering", "1 more damage"),
}
_ON_A_LIMB = _ON_A_BODY | {
    "link": ("Primary coupling damaged", "cannot fire"),
    "control": ("Fire control damaged", "fails its test"),
    "reactor": ("Auxiliary reactor damaged", "may explode"),
}


def describe(fault: str, limb: bool) -> tuple[str, str]:
    """Its name and its effect. A `limb` is an Emperor's Carapace or Arm."""
    return (_ON_A_LIMB if limb else _ON_A_BODY)[fault]
