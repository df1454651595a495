"""How `hard` weighs moves and shots. In the last turns `normal` borrows it, for units near the relay."""
