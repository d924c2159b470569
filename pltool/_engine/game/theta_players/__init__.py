"""The rules for θ, one in each file."""
