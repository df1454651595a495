"""The fortress: its sections, their garrisons, its gates and its fall."""
