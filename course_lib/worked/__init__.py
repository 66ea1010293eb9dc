"""The worked solution of an assignment, as a page for students."""
