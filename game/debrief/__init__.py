"""Looking back on a battle: strength by turn, each side's luck, and the decisions that cost most."""
