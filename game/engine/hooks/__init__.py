"""What the features beside a battle ask of a rule set. Each rule set answers in its own `hooks/`."""
