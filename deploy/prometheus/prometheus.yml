global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

scrape_configs:
  - job_name: tocsin
    authorization: {credentials_file: /run/secrets/tocsin_token}
    static_configs:
      - targets: ["daemon:8750", "batch:8750"]
    # Compose gives a scaled service one address for each container.
    dns_sd_configs:
      - {names: [worker], type: A, port: 8750}
