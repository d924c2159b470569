"""The facts about projecting onto a convex set, put to the test on one set."""
