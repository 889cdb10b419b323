"""Compiled loops, each tested against its plain form."""
