"""The Close combat phase."""
