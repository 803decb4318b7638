"""Deciding which records are one paper. A record is the facts of an entry, or of a paper's file.

keys.py picks the pairs that are worth comparing, evidence.py gives a verdict on each, and cluster.py makes groups.
barriers.py has the reasons that keep two records apart whatever their likeness.
"""
