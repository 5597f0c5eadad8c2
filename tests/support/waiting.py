import time


def eventually(condition, seconds=60):
    """Wait for something that another thread or process does, and return it."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return result
