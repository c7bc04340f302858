"""The live table: the players' pages, served read-only."""
