"""Text, TOML and schemas, read forgivingly and written safely. Nothing here knows what a file is for."""
