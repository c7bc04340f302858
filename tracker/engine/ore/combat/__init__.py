"""The combat round. `round` orders the sets; each quality of a weapon has a module of its own."""
