"""Likely copies: what two hand-ins share that is rare in their class."""
