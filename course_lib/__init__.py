"""A machine-learning course that grades itself."""
