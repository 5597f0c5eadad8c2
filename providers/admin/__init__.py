from providers.admin import catalogue, spending

__all__ = ["catalogue", "spending"]
