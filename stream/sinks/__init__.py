"""Delivery of alerts to subscribers."""
