"""The rules for λ, one in each file."""
