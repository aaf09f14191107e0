"""The pipeline's Prometheus metrics. Sources, sinks and the batch worker keep their own."""

from prometheus_client import Counter, Gauge, Histogram

RECORDS = Counter("tocsin_records_total", "Records that an agent has handled.", ["topic"])
DETECTIONS = Counter("tocsin_detections_total", "Posts passed on to the incident tracker.")
ALERTS = Counter("tocsin_alerts_total", "Alerts published.", ["kind"])
DEAD_LETTERS = Counter("tocsin_dead_letters_total", "Records that could not be read.", ["topic"])
FAILURES = Counter("tocsin_agent_failures_total", "Batches that failed, to be retried.", ["topic"])
LAG = Gauge("tocsin_lag_records", "Records that wait for this process.", ["topic"])
AGENT_SECONDS = Histogram("tocsin_agent_seconds", "Time that an agent spent on a batch.", ["topic"])
ALERT_LATENCY = Histogram(
    "tocsin_alert_latency_seconds",
    "Time from the arrival of the deciding batch of posts to its alerts being durable.",
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600),
)

# A counter that first appears at one shows Prometheus no increase, so these start at zero.
for _topic in ("posts", "events", "detections"):
    for _counter in (RECORDS, DEAD_LETTERS, FAILURES):
        _counter.labels(_topic)
