"""Figures for lessons and experiments, one module a topic."""
