"""Find the few small edits of a student's own code that make it right."""
