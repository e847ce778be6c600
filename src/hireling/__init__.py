"""Give an order in plain words, and a crew of agents carries it out in the game."""
