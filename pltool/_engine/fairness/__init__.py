"""Fair classification as a game: θ is a model, and λ weighs a rule's constraints on group rates."""
