"""The command line. Only the commands that draw import the window."""
