"""Live feeds of posts."""
