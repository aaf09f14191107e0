"""Two ways to carry the topics: Kafka, or calls within one process."""
