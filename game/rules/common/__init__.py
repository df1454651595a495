"""What more than one rule set needs."""
