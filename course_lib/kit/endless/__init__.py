"""Prove that a running loop cannot end. In doubt there is no proof, and the time limit stands.

`watch` pictures a loop's variables (`state`) as its turns begin. If two pictures are equal, the
turns between them repeat for ever. If they differ, `drift` must show that what changed can neither
steer the loop nor raise an error, with `forms` for expressions and `runaway` for counters.
"""
