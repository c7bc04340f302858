"""The rules. Standard library only, no I/O, and dice are passed in."""
