from games.admin import series

__all__ = ["series"]
