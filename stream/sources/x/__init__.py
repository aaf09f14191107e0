"""X's filtered stream, through tweepy."""
