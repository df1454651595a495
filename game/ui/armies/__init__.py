"""The army builder: the list of saved armies, the builder itself, and the Titan designer."""
