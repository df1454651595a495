"""Reading and checking scenarios, profiles and the rulebook."""
