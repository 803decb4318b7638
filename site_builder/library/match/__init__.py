"""Decide which entries are one paper. The facts in a paper's file are compared just as an entry's are.

keys.py picks the pairs that are worth comparing, evidence.py gives a verdict on each, and cluster.py makes groups.
barriers.py has the reasons that keep two entries apart whatever their likeness.
"""
