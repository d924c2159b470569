"""Learning from payoffs alone: markets, and the regret of those who play them."""
