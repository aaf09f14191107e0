"""What each agent does with a batch."""
