"""The base of every group of settings."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    # A misspelt key is an error, and an error never echoes a value, which may be a secret.
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)
