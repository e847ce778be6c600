"""From an order to actions: reading it, planning it, and the manager and workers who carry the plan out."""
