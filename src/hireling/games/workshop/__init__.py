"""A crafting town, where helpers fell, mine, build and craft at the same time."""
