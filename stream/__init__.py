"""Topics, agents, sources, readers, sinks, the store and the dashboard."""
