"""How `hard` looks ahead: it tries the enemy's replies to a course, and plans the whole fleet's fire."""
