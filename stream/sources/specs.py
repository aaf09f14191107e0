"""From the values of --source to sources."""

from collections import Counter

from yarl import URL

from detectors.errors import InputError
from stream.settings import Settings
from stream.sources.bluesky import Bluesky
from stream.sources.mastodon import Mastodon
from stream.sources.recent import Recent
from stream.sources.rss import Rss
from stream.sources.settings import MastodonSettings
from stream.sources.source import Source
from stream.store import Store

FORMS = "bluesky, x, mastodon:https://HOST or rss:URL"
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def build_sources(settings: Settings, ledger: Store) -> list[Source]:
    """`ledger` keeps the count of paid reads. Errors never quote an address: it may be private."""
    specs = [_split(spec) for spec in dict.fromkeys(settings.sources.enabled)]
    if proxy := settings.sources.proxy:
        _address("sources.proxy", proxy.get_secret_value(), "http", "https")
    servers = sum(kind == "mastodon" for kind, _ in specs)
    statuses = Recent()
    sources: list[Source] = []
    for kind, target in specs:
        if kind == "bluesky":
            url = _address(kind, target or settings.sources.bluesky.url, "wss", "ws")
            sources.append(Bluesky(url, settings.sources))
        elif kind == "mastodon":
            url = _private(kind, target if "://" in target else f"https://{target}")
            token = _mastodon_token(url, settings.sources.mastodon, servers)
            sources.append(Mastodon(url, token, statuses, settings.sources))
        elif kind in ("rss", "atom"):
            sources.append(Rss(_address(kind, target, "https", "http"), settings.sources))
        elif kind == "x" and not target:
            sources.append(_x(settings, ledger))
        else:
            raise InputError(f"{kind[:20]!r} is not a source as written. Use {FORMS}.")
    return _with_distinct_names(list({source.key: source for source in sources}.values()))


def _split(spec: str) -> tuple[str, str]:
    kind, _, target = spec.strip().partition(":")
    return kind.lower(), target


def _address(what: str, text: str, *schemes: str) -> URL:
    try:
        url = URL(text)
        if url.scheme in schemes and url.host and url.port:
            return url
    except ValueError:
        pass
    raise InputError(f"{what} needs an address, such as {schemes[0]}://example.org.")


def _private(what: str, text: str) -> URL:
    """An address that is given a token."""
    url = _address(what, text, "https", "http")
    if url.scheme == "http" and url.host not in _THIS_MACHINE:
        raise InputError(
            f"{what} needs an https:// address, or its token would travel unencrypted."
        )
    return url.origin()


def _mastodon_token(url: URL, settings: MastodonSettings, servers: int) -> str:
    # One server's token must never be shown to another.
    token = settings.tokens.get(url.host or "") or (settings.token if servers == 1 else None)
    if token is None:
        shared = "set TOCSIN_SOURCES__MASTODON__TOKEN, or " if servers == 1 else ""
        raise InputError(
            f"Mastodon at {url.host} needs a user's access token with the scope read:statuses: "
            f'{shared}put "{url.host}" = "..." under [sources.mastodon.tokens].'
        )
    return token.get_secret_value().strip()


def _x(settings: Settings, ledger: Store) -> Source:
    options = settings.sources.x
    if options.bearer_token is None:
        raise InputError("X needs an app's bearer token: set TOCSIN_SOURCES__X__BEARER_TOKEN.")
    from stream.sources.x.budget import Budget
    from stream.sources.x.rules import build_rules
    from stream.sources.x.stream import X  # It imports tweepy.

    return X(
        _private("sources.x.api_url", options.api_url),
        options.bearer_token.get_secret_value().strip(),
        build_rules(options, settings.detector.lexicon),
        Budget(ledger, options.max_reads_per_day),
        settings.sources,
    )


def _with_distinct_names(sources: list[Source]) -> list[Source]:
    counts = Counter[str]()
    for source in sources:
        counts[source.name] += 1
        if counts[source.name] > 1:
            source.name += f"#{counts[source.name]}"
    return sources
