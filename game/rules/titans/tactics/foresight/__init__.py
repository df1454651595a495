"""How `hard` looks ahead: it plans its side's fire as a whole, and judges a move by the enemy's best reply."""
