"""Lenga magic in the Action! System."""
