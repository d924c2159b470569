"""Many runs of SGD on one noisy function, and the bounds on their mean."""
