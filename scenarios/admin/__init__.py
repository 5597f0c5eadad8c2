from scenarios.admin import cases, table, themes

__all__ = ["cases", "table", "themes"]
