"""Jinja templates, and the style and script that pages carry inline."""
