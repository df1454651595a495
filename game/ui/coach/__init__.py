"""What teaches the player: the debrief, puzzles and guided battles."""
