"""Deciding which records are one paper, and what that paper is."""
