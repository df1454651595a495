"""What hits do. Only `casualties` changes the world; the rest are pure, for the odds and the bots to share."""
