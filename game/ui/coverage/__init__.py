"""The coverage tools, which the free table and a battle share."""
