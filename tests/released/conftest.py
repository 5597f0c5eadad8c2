import os

# The kept database is SQLite's.
collect_ignore = ["test_database.py"] if os.environ.get("TEST_DATABASE_URL") else []
