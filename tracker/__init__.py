"""A game master's campaign tracker for GODLIKE and Lenga.

The stable Python API is `tracker.api`. Every other module is internal and may change in any release.
"""
