"""Jinja set-up, and what each page is given."""
