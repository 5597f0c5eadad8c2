scrape_configs:
  - job_name: rogue
    static_configs:
      - targets: ["127.0.0.1:9101", "127.0.0.1:9102"]

  # Each process gives the same figures here. Read them with max without (instance), never sum.
  - job_name: rogue-site
    metrics_path: /metrics/site
    scrape_interval: 1m
    static_configs:
      - targets: ["127.0.0.1:9101", "127.0.0.1:9102"]
