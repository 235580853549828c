telemetry:
  enabled: false

# Steps report through Dagster's event log, and print nothing of their own.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

concurrency:
  runs:
    max_concurrent_runs: 12
