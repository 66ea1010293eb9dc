"""The mathematics of the course, in numpy only, one module a topic. Never handed out."""
