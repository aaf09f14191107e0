"""Which live feeds to follow, and how."""

from pydantic import Field, SecretStr

from stream.section import Section


class BlueskySettings(Section):
    url: str = "wss://jetstream2.us-east.bsky.network/subscribe"
    quiet_minutes: float = Field(
        default=5, gt=0
    )  # Connected but without posts for this long is silent.


class MastodonSettings(Section):
    token: SecretStr | None = None  # For one server.
    tokens: dict[str, SecretStr] = {}  # For several, by host name.
    quiet_minutes: float = Field(default=60, gt=0)


class RssSettings(Section):
    poll_seconds: float = Field(default=120, gt=0)
    max_age_hours: float = Field(default=6, gt=0)  # An older entry is no longer news.
    quiet_minutes: float = Field(default=3 * 24 * 60, gt=0)


class XSettings(Section):
    bearer_token: SecretStr | None = None
    max_reads_per_day: int = Field(default=2_000, ge=1)  # X charges for each post read.
    languages: list[str] = ["en"]  # Of the lexicon.
    concepts: list[str] = []  # Of the lexicon; none means all that open the keyword gate.
    also: str = Field(default="", max_length=400)  # Added to every rule, as in "(Borno OR Yobe)".
    max_gap_minutes: float = Field(
        default=60, ge=0, le=6 * 24 * 60
    )  # How far back a search may fill.
    quiet_minutes: float = Field(default=60, gt=0)
    api_url: str = "https://api.x.com"


class SourceSettings(Section):
    enabled: list[str] = Field(default=[], repr=False)  # A private feed's address is a secret.
    silent_after_seconds: float = Field(default=120, gt=0)  # Without even a keep-alive.
    proxy: SecretStr | None = None
    bluesky: BlueskySettings = BlueskySettings()
    mastodon: MastodonSettings = MastodonSettings()
    rss: RssSettings = RssSettings()
    x: XSettings = XSettings()
