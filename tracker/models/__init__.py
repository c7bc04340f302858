"""The database: its tables, and opening, locking, migrating, copying and dumping it."""
