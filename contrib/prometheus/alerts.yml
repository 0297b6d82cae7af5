# Alert rules for a scrape job named sleetgarden; see docs/operations.md.
groups:
  - name: sleetgarden
    rules:
      - alert: SleetgardenDown
        expr: up{job="sleetgarden"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Prometheus cannot scrape Sleetgarden.

      - alert: SleetgardenDeadLettersGrowing
        expr: sum without (class) (delta(sleetgarden_dead_letter_depth[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: More jobs have given up.
          runbook: docs/runbooks.md#dead-letters

      - alert: SleetgardenDeadLettersOld
        expr: sleetgarden_dead_letter_oldest_age_seconds > 86400
        labels: {severity: warning}
        annotations:
          summary: A dead letter has waited for more than a day.
          runbook: docs/runbooks.md#dead-letters

      - alert: SleetgardenStuckInQuarantine
        expr: sleetgarden_status_oldest_age_seconds{status=~"transferred|scanning"} > 1800
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A photo has been {{ $labels.status }} for more than half an hour."
          runbook: docs/runbooks.md#stuck-in-quarantine

      - alert: SleetgardenReconcilerLate
        expr: sleetgarden_reconciler_lag_seconds > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The reconciler has not ended a pass for a quarter of an hour.
          runbook: docs/runbooks.md#stuck-in-quarantine

      - alert: SleetgardenMissingPayload
        expr: sleetgarden_missing_payloads > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} originals are missing or damaged."
          runbook: docs/runbooks.md#missing-payload

      - alert: SleetgardenWorkerDown
        expr: sleetgarden_worker_up == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.worker }} worker is down, and photos wait."
          runbook: docs/runbooks.md#scanner-down

      - alert: SleetgardenSignaturesStale
        expr: sleetgarden_signature_age_seconds > 7 * 86400
        labels: {severity: warning}
        annotations:
          summary: The virus signatures are more than a week old.
          runbook: docs/runbooks.md#scanner-down

      - alert: SleetgardenDiskLow
        expr: sleetgarden_disk_free_bytes
          < sleetgarden_disk_min_free_bytes + clamp_max(sleetgarden_disk_min_free_bytes, 2^30)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The disk is near min_free, where uploads stop.
          runbook: docs/runbooks.md#full-disk

      - alert: SleetgardenReceiverDown
        expr: sleetgarden_outbox_oldest_age_seconds > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: An event has waited for its receiver for a quarter of an hour.
          runbook: docs/runbooks.md#receiver-down
