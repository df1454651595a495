"""How `hard` looks ahead: it plays the rest of this turn and the next on a sketch of the battle, in averages."""
