"""The instructor's week: collect hand-ins, export marks, report on the class."""
