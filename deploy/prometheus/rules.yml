groups:
  - name: tocsin
    rules:
      - alert: TocsinDown
        expr: up{job="tocsin"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: TocsinSourceSilent
        expr: max by (source) (tocsin_source_silent) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The source {{ $labels.source }} is silent, so no alerts does not mean calm."

      - alert: TocsinLagging
        expr: sum by (topic) (tocsin_lag_records) > 50000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Records pile up on {{ $labels.topic }}, so alerts are late. Add a worker."

      - alert: TocsinAgentFailing
        expr: sum by (topic) (increase(tocsin_agent_failures_total[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Batches of {{ $labels.topic }} keep failing. The log says why."

      - alert: TocsinBatchFailed
        expr: max by (analysis) (tocsin_batch_failed) == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.analysis }} analysis failed; its last good result stands."

      - alert: TocsinDeadLetters
        expr: sum by (topic) (increase(tocsin_dead_letters_total[15m])) > 100
        labels: {severity: warning}
        annotations:
          summary: "Many {{ $labels.topic }} cannot be read. See `tocsin dead-letters`."

      - alert: TocsinSubscriberUnreachable
        expr: max by (subscription) (tocsin_outbox_pending) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Alerts are waiting for the subscription {{ $labels.subscription }}."
