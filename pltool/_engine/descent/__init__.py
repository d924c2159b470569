"""Running descent methods on one function, judging them, and measuring their rates."""
