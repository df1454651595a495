"""The lab in the window, and its chart."""
