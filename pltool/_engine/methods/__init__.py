"""Iterative methods, each a short iterator that reads like its paper."""
