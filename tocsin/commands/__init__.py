"""One module for each family of commands. Heavy imports wait inside the functions."""
