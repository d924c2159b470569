"""Proofs about typed formulas, by exact algebra, interval arithmetic and branch and bound.

Sources: Moore, Kearfott and Cloud, "Introduction to Interval Analysis"; Hansen and Walster, "Global
Optimization Using Interval Analysis".
"""
