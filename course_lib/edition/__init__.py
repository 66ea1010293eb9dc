"""New course folders, in English or translated from the catalogues."""
