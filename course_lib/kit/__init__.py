"""All that a student gets."""
