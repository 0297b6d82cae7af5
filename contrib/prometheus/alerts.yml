# Alert rules for a scrape job named sleetgarden; see docs/admin/monitoring.md.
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

      - alert: SleetgardenDatabaseDamaged
        expr: sleetgarden_fault{name="database_damaged"} == 1
        labels: {severity: critical}
        annotations:
          summary: The database is damaged.
          runbook: docs/runbooks.md#damaged-database

      - alert: SleetgardenDatabaseOutdated
        expr: sleetgarden_fault{name="database_outdated"} == 1
        labels: {severity: critical}
        annotations:
          summary: The database is older than the stored files, and the library is paused.
          runbook: docs/runbooks.md#old-database

      - alert: SleetgardenFilesMissing
        expr: sleetgarden_fault{name="files_missing"} == 1
        labels: {severity: critical}
        annotations:
          summary: Many stored files are missing, and the library is paused.
          runbook: docs/runbooks.md#many-files-missing

      - alert: SleetgardenFaultsFound
        expr: sleetgarden_fault{name="fsck_failed"} == 1
        labels: {severity: critical}
        annotations:
          summary: The last fsck left a fault.
          runbook: docs/runbooks.md#faults-found

      - alert: SleetgardenNoBackup
        expr: sleetgarden_fault{name="backup_failed"} == 1
        labels: {severity: warning}
        annotations:
          summary: The last backup failed, or is overdue.
          runbook: docs/runbooks.md#no-backup

      - alert: SleetgardenOffSiteCopy
        expr: sleetgarden_fault{name="replica_failed"} == 1 or sleetgarden_replica_lag_seconds > 21600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Copying to the bucket fails, or is six hours behind.
          runbook: docs/runbooks.md#off-site-copy
