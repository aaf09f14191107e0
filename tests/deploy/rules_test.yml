rule_files: [../../deploy/prometheus/rules.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'tocsin_source_silent{source="bluesky"}', values: 0x9 1x10}
      - {series: 'tocsin_lag_records{topic="posts", instance="a"}', values: 0x9 30000x10}
      - {series: 'tocsin_lag_records{topic="posts", instance="b"}', values: 0x9 30000x10}
      - {series: 'tocsin_batch_failed{analysis="links"}', values: 0x9 1x10}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 5m, exp_samples: []}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 18m
        exp_samples:
          - {labels: '{alertname="TocsinSourceSilent"}', value: 1}
          - {labels: '{alertname="TocsinLagging"}', value: 1}
          - {labels: '{alertname="TocsinBatchFailed"}', value: 1}
