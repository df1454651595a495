"""Bringing files in, from the menu or by a drop. All of it is dialogs, so the screen beneath is never lost."""
