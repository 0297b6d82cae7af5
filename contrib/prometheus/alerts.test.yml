# promtool test rules alerts.test.yml
# Ten minutes in, every figure is near its threshold and nothing fires. At thirty, everything does.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - series: up{job="sleetgarden"}
        values: 1 0 0 1x17 0x10
      - series: sleetgarden_dead_letter_depth{class="PERMANENT"}
        values: 9 3x19 4x10
      - series: sleetgarden_dead_letter_oldest_age_seconds
        values: 85200+60x30
      - series: sleetgarden_status_oldest_age_seconds{status="scanning"}
        values: 900+60x30
      - series: sleetgarden_reconciler_lag_seconds
        values: 0+60x30
      - series: sleetgarden_missing_payloads
        values: 0x20 1x10
      - series: sleetgarden_worker_up{worker="scan"}
        values: 1x7 0x2 1x9 0x10
      - series: sleetgarden_signature_age_seconds
        values: 603600+60x30
      - series: sleetgarden_disk_free_bytes
        values: 1100x20 900x10
      - series: sleetgarden_outbox_oldest_age_seconds
        values: 0+60x30
      - series: sleetgarden_disk_min_free_bytes
        values: 500x30
      - series: sleetgarden_status_oldest_age_seconds{status="uploading"}
        values: 9000+60x30
      - series: sleetgarden_fault{name="database_damaged"}
        values: 0x20 1x10
      - series: sleetgarden_fault{name="database_outdated"}
        values: 0x20 1x10
      - series: sleetgarden_fault{name="files_missing"}
        values: 0x20 1x10
      - series: sleetgarden_fault{name="fsck_failed"}
        values: 0x20 1x10
      - series: sleetgarden_fault{name="backup_failed"}
        values: 0x20 1x10
      - series: sleetgarden_fault{name="replica_failed"}
        values: 0x20 1x10
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 10m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="SleetgardenDown"}', value: 1}
          - {labels: '{alertname="SleetgardenDeadLettersGrowing"}', value: 1}
          - {labels: '{alertname="SleetgardenDeadLettersOld"}', value: 1}
          - {labels: '{alertname="SleetgardenStuckInQuarantine"}', value: 1}
          - {labels: '{alertname="SleetgardenReconcilerLate"}', value: 1}
          - {labels: '{alertname="SleetgardenMissingPayload"}', value: 1}
          - {labels: '{alertname="SleetgardenWorkerDown"}', value: 1}
          - {labels: '{alertname="SleetgardenSignaturesStale"}', value: 1}
          - {labels: '{alertname="SleetgardenDiskLow"}', value: 1}
          - {labels: '{alertname="SleetgardenReceiverDown"}', value: 1}
          - {labels: '{alertname="SleetgardenDatabaseDamaged"}', value: 1}
          - {labels: '{alertname="SleetgardenDatabaseOutdated"}', value: 1}
          - {labels: '{alertname="SleetgardenFilesMissing"}', value: 1}
          - {labels: '{alertname="SleetgardenFaultsFound"}', value: 1}
          - {labels: '{alertname="SleetgardenNoBackup"}', value: 1}
          - {labels: '{alertname="SleetgardenOffSiteCopy"}', value: 1}
