"""The HTTP server: intake, JSON API, feeds and the dashboard."""
