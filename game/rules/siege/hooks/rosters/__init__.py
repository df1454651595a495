"""Army lists for 6th and 7th edition and Horus Heresy 1, made into siege armies."""
