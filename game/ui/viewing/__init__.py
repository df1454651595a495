"""A board that a player looks at and points at. The battle, the table, the referee and the editor share it."""
