"""From a game's rounds to an answer, and what the answer should have been."""
