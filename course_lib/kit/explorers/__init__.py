"""Widgets that let a reader move an idea, one module each."""
