"""The screens and dialogs around a battle."""
