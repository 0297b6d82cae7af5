-- A backup folder serves one library, which it knows by this id. A restored library keeps it.
INSERT INTO meta VALUES ('library_id', lower(hex(randomblob(16))));

-- Until the first backup, one is overdue from this time on.
INSERT INTO meta VALUES ('backup_expected_since_ms', 1000 * unixepoch());
