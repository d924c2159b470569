"""The Lagrangian dual, in the textbook's scale: L = g_0 + Σ λ_i g_i and q(λ) = inf L(·, λ).

Everything here minimizes. Source: Boyd and Vandenberghe, "Convex Optimization", chapter 5.
"""
