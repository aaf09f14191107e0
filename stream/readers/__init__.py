"""Files and payloads as users have them, turned into posts and events."""
