"""One revision of the schema to a file."""
