from providers.admin import catalogue, ledger, spending

__all__ = ["catalogue", "ledger", "spending"]
