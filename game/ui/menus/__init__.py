"""The main menu, and the dialogs that any screen may open: saves, settings, keys, house rules and the rulebook."""
