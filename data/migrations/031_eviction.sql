-- Originals that are kept only in the bucket.

-- The local file may be gone. The flag is committed before the file is removed, and is cleared only
-- once the file is back, so a file that is missing without it is really lost.
ALTER TABLE blobs ADD COLUMN is_evicted INTEGER NOT NULL DEFAULT 0;
-- When it was last uploaded or downloaded.
ALTER TABLE blobs ADD COLUMN used_ms INTEGER NOT NULL DEFAULT 0;
-- The snapshots from this key of replica_snapshots on were taken after it had reached the bucket.
ALTER TABLE blobs ADD COLUMN covered_from INTEGER;

UPDATE blobs SET
    used_ms = coalesce((SELECT max(created_ms) FROM versions v WHERE v.sha256 = blobs.sha256), 0),
    covered_from = iif(is_replicated, (SELECT coalesce(max(key), 0) + 1 FROM replica_snapshots), NULL);

CREATE INDEX blobs_local ON blobs (used_ms, size_bytes, is_replicated, waiting_ms, covered_from)
    WHERE NOT is_evicted;
CREATE INDEX blobs_evicted ON blobs (used_ms, size_bytes) WHERE is_evicted;
