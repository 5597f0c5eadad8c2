"""Series of Word Wolf: starting one, moving it on, and reading its lessons."""
