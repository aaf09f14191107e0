"""Invented posts and events for the demo. The places are real; nothing that happens in them is."""

from tocsin.demo_data.events import history
from tocsin.demo_data.posts import recording

__all__ = ["history", "recording"]
