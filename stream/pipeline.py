"""The wiring, which is the same on both transports: which stage reads which topic."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from detectors.classify import Classifier
from detectors.places import Locator
from detectors.screen import Screener
from stream.geocoder import Geocoder
from stream.publisher import TopicPublisher
from stream.settings import Settings
from stream.stages.comention_counts import CoMentionCounts
from stream.stages.grading import Grading
from stream.stages.screening import Screening
from stream.stages.tracking import Tracking
from stream.store import Store
from stream.topics import DETECTIONS, EVENTS, POSTS, Topic
from stream.transport.base import Delivery, Handler


@asynccontextmanager
async def stages(
    settings: Settings, store: Store, publish: TopicPublisher, *, keep_state: bool = True
) -> AsyncIterator[dict[Topic, Handler]]:
    """Each topic's handler, downstream first, which is the order in which to start them."""
    locator = Locator.load()
    classifier = Classifier.load(settings.detector.model, settings.detector.lexicon)
    gc.freeze()  # Or each full collection would walk the models.
    tracking = Tracking(publish, keep_state=keep_state)
    comentions = CoMentionCounts(store, publish)

    async def track(delivery: Delivery) -> None:
        await tracking.handle(delivery)
        await comentions.add(delivery.items)

    async with Geocoder(locator, settings.geocoder, store) as geocoder:
        yield {
            DETECTIONS: track,
            POSTS: Screening(Screener(classifier, locator), geocoder, publish).handle,
            EVENTS: Grading(geocoder, store, publish).handle,
        }
