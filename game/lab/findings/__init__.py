"""What a batch of games shows: rates, trends, and tables of them."""
