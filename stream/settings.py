"""Settings. A flag beats the environment, which beats the TOML file."""

import os
import tomllib
from datetime import timedelta
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, PositiveFloat, SecretStr, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict

from detectors.errors import InputError
from stream.section import Section
from stream.sinks.settings import Subscription
from stream.sources.settings import SourceSettings
from stream.topics import Topic

DEFAULT_FILE = Path("tocsin.toml")

ExpiringTopic = Literal["posts", "events", "detections", "alerts", "dead-letters"]


class KafkaSettings(Section):
    prefix: str = Field("tocsin", pattern=r"^[A-Za-z0-9._-]+$")
    partitions: int = Field(4, ge=1)
    replication: int | None = Field(None, ge=1)  # None: three, or every broker if there are fewer.
    retention_days: dict[ExpiringTopic, PositiveFloat] = {}  # By topic, in place of its default.
    session_timeout_seconds: float = Field(10, gt=0)  # A dead worker's partitions wait this long.
    tls: bool | None = None  # None: on if there is a certificate or a password to protect.
    ca_file: Path | None = None
    cert_file: Path | None = None
    key_file: Path | None = None
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "SCRAM-SHA-512"
    username: str | None = None
    password: SecretStr | None = None


class DetectorSettings(Section):
    lexicon: Path | None = None
    model: Path | None = None


class GeocoderSettings(Section):
    """The online fallback. It stays off until `service` names one of geopy's geocoders."""

    service: str | None = None
    options: dict[str, SecretStr] = {}  # The geocoder's own arguments: domain, api_key, ...
    seconds_between_requests: float = Field(15, ge=0)  # Public Nominatim's rule for daemons.
    timeout_seconds: float = Field(10, gt=0)  # For one request.
    wait_seconds: float = Field(1, ge=0)  # The longest that the stream waits for an answer.


class BatchSettings(Section):
    every_minutes: float = Field(60, gt=0)
    cron: str | None = None  # Five fields, in UTC. It replaces `every_minutes`.


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TOCSIN_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        extra="forbid",
        hide_input_in_errors=True,
    )

    broker: str | None = None
    role: Literal["all", "worker"] = "all"  # A worker runs the agents and nothing else.
    data_dir: Path = Path("tocsin-data")
    host: str = "127.0.0.1"
    port: int = Field(8750, ge=0, le=65535)
    token: SecretStr | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    kafka: KafkaSettings = KafkaSettings()
    detector: DetectorSettings = DetectorSettings()
    geocoder: GeocoderSettings = GeocoderSettings()
    batch: BatchSettings = BatchSettings()
    sources: SourceSettings = SourceSettings()
    subscriptions: list[Subscription] = []

    def retention(self, topic: Topic) -> timedelta | None:
        """How long the topic's records are kept; None is for good."""
        chosen = {str(name): days for name, days in self.kafka.retention_days.items()}
        days = chosen.get(topic.name, topic.retention_days)
        return timedelta(days=days) if days else None

    @property
    def store_path(self) -> Path:
        return self.data_dir / "tocsin.db"


def load_settings(config: Path | None = None, **flags: Any) -> Settings:
    """Read `config`, or else $TOCSIN_CONFIG or ./tocsin.toml. Flags left at None do not count."""
    named = config or os.environ.get("TOCSIN_CONFIG")
    path = Path(named or DEFAULT_FILE)
    try:
        saved = tomllib.loads(path.read_text("utf-8-sig")) if named or path.exists() else {}
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the settings in {path}: {error}") from error
    try:
        return Settings(**_overlay(_overlay(saved, EnvSettingsSource(Settings)()), flags))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise InputError(f"Bad settings. {'; '.join(faults)}") from None


def _overlay(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    merged = dict(below)
    for key, value in above.items():
        if isinstance(value, dict):
            merged[key] = _overlay(below.get(key, {}), value)
        elif value is not None:
            merged[key] = value
    return merged
