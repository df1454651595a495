"""Sound, all of it synthesised: the recipes, the speaker that mixes them, and what a battle asks of it."""
