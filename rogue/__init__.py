"""What a notebook imports. It needs no server, database or settings.

The site imports `rogue.measures`, so each function here imports its own needs when it is called.
"""
