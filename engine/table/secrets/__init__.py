"""Disguises, and secrets that come out."""
