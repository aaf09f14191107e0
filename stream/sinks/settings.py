"""A subscription: where alerts go, and which."""

import base64
from typing import Self
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator, model_validator

from stream.sinks.filter import AlertFilter


class Subscription(AlertFilter):
    # The name keys the saved cursor and stands for the address, a secret, in logs and metrics.
    name: str = Field(pattern=r"^[A-Za-z0-9._-]{1,64}$")
    webhook: SecretStr | None = None
    secret: SecretStr | None = None  # Signs the webhook.
    notify: SecretStr | None = None  # An Apprise URL: slack://, ntfy://, tgram://, mailtos://, ...
    give_up_hours: float = Field(72, gt=0)
    timeout_seconds: float = Field(20, gt=0)
    first_retry_seconds: float = Field(1, gt=0)

    @field_validator("webhook")
    @classmethod
    def _http_only(cls, url: SecretStr | None) -> SecretStr | None:
        if url is not None and not _is_http(url.get_secret_value()):
            raise ValueError("must be an http:// or https:// address")
        return url

    @field_validator("secret")
    @classmethod
    def _standard_key(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret is not None and not 24 <= _key_length(secret.get_secret_value()) <= 64:
            raise ValueError(
                "must be whsec_ and 24 to 64 bytes in base64; "
                "make one with: echo whsec_$(openssl rand -base64 32)"
            )
        return secret

    @model_validator(mode="after")
    def _one_destination(self) -> Self:
        if (self.webhook is None) == (self.notify is None):
            raise ValueError("give either `webhook` or `notify`")
        if (self.webhook is None) != (self.secret is None):
            raise ValueError("`webhook` and `secret` go together")
        return self


def _is_http(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:  # Its message would quote the address.
        return False


def _key_length(secret: str) -> int:
    try:
        return len(base64.b64decode(secret.removeprefix("whsec_"), validate=True))
    except ValueError:
        return 0
