"""One labelled text."""

import msgspec

from detectors.records import Label


class Example(msgspec.Struct, gc=False):
    text: str
    label: Label
    # Examples of one recording are held out together, since they share names and retweets.
    recording: str
    weight: float = 1.0
    # A doubtful label was given to a whole collection, and is dropped if the others contradict it.
    doubtful: bool = False
    invented: bool = False
