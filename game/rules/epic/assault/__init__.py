"""Counter-charges, the fight and its result."""
