"""Keeps a form that was opened before a colleague's save from undoing that save."""
