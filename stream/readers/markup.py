"""The text of the HTML that Mastodon and news feeds carry."""

import html
import re

# A tag's body excludes "<", so that a run of unclosed tags is still read in one pass.
_BREAK = re.compile(r"<(?:br|/p|/div|/li|/h\d|/blockquote|/tr)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[a-zA-Z/!][^<>]*>")


def text_of(markup: str) -> str:
    text = html.unescape(_TAG.sub("", _BREAK.sub("\n", markup)))
    return "\n".join(line for line in map(str.strip, text.splitlines()) if line)
