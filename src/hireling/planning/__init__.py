"""Reading orders, plans, the manager, the worker loop and selectors."""
