"""`course mark`: a class's answers, one question at a time, in a page or in offline packs."""
