"""Characters in and out: TOML, rosters and stat blocks."""
