-- Events on their way out, issues, notifications, and what the operator is told.

CREATE INDEX outbox_by_owner ON outbox (owner_key, sequence)
    WHERE type NOT IN ('ObjectCreated', 'ScanRequested', 'RenderRequested');

CREATE TABLE webhooks (
    key        INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    url        TEXT NOT NULL,
    secret     TEXT NOT NULL, -- in the clear, since it signs
    events     TEXT,          -- a JSON array of types; NULL for all
    created_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE pauses (
    name     TEXT PRIMARY KEY, -- a lane, a group of lanes, or 'uploads'
    since_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE issues (
    key         INTEGER PRIMARY KEY AUTOINCREMENT,
    id          TEXT NOT NULL UNIQUE,
    owner_key   INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    title       TEXT NOT NULL,
    description TEXT NOT NULL,
    photo_id    TEXT,
    status      TEXT NOT NULL CHECK (status IN ('open', 'closed')),
    created_ms  INTEGER NOT NULL,
    updated_ms  INTEGER NOT NULL
) STRICT;
CREATE INDEX issues_by_owner ON issues (owner_key);

-- The notification consumer's own. It learns only from events, so these refer to no other table.
CREATE TABLE notifications (
    key            INTEGER PRIMARY KEY AUTOINCREMENT,
    event_id       TEXT NOT NULL UNIQUE,
    audience       TEXT NOT NULL, -- an account's id, or 'admins'
    kind           TEXT NOT NULL,
    message        TEXT NOT NULL,
    photo_id       TEXT,
    issue_id       TEXT,
    created_ms     INTEGER NOT NULL,
    created_steady INTEGER NOT NULL
) STRICT;
CREATE INDEX notifications_by_audience ON notifications (audience);

CREATE TABLE notification_readers (
    user_id       TEXT PRIMARY KEY,
    last_read_key INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE alerts (
    name        TEXT PRIMARY KEY,
    is_raised   INTEGER NOT NULL,
    sent_steady INTEGER NOT NULL, -- when it was last raised or repeated
    mark        INTEGER NOT NULL  -- how many dead letters there had ever been by then
) STRICT, WITHOUT ROWID;

-- Metrics that are counted in the transaction of what they count.
CREATE TABLE tallies (
    name   TEXT NOT NULL,
    labels TEXT NOT NULL,
    value  INTEGER NOT NULL,
    PRIMARY KEY (name, labels)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER tally_received_event AFTER INSERT ON inbox BEGIN
    INSERT INTO tallies
        SELECT 'events_received_total',
               printf('consumer="%s",type="%s"',
                      iif(new.consumer GLOB 'webhook:*', 'webhook', new.consumer), type), 1
        FROM outbox WHERE sequence = new.event_sequence
        ON CONFLICT DO UPDATE SET value = value + 1;
END;

INSERT INTO tallies SELECT 'stored_bytes', 'kind="originals"', coalesce(sum(size_bytes), 0) FROM blobs;
INSERT INTO tallies SELECT 'stored_bytes', 'kind="thumbnails"', coalesce(sum(size_bytes), 0) FROM renditions;

CREATE TRIGGER tally_new_original AFTER INSERT ON blobs BEGIN
    UPDATE tallies SET value = value + new.size_bytes
        WHERE name = 'stored_bytes' AND labels = 'kind="originals"';
END;

CREATE TRIGGER tally_deleted_original AFTER DELETE ON blobs BEGIN
    UPDATE tallies SET value = value - old.size_bytes
        WHERE name = 'stored_bytes' AND labels = 'kind="originals"';
END;

CREATE TRIGGER tally_new_thumbnail AFTER INSERT ON renditions BEGIN
    UPDATE tallies SET value = value + new.size_bytes
        WHERE name = 'stored_bytes' AND labels = 'kind="thumbnails"';
END;

CREATE TRIGGER tally_changed_thumbnail AFTER UPDATE OF size_bytes ON renditions BEGIN
    UPDATE tallies SET value = value + new.size_bytes - old.size_bytes
        WHERE name = 'stored_bytes' AND labels = 'kind="thumbnails"';
END;

CREATE TRIGGER tally_deleted_thumbnail AFTER DELETE ON renditions BEGIN
    UPDATE tallies SET value = value - old.size_bytes
        WHERE name = 'stored_bytes' AND labels = 'kind="thumbnails"';
END;

CREATE INDEX versions_open_by_owner ON versions (owner_key) WHERE status IN ('uploading', 'transferred');
CREATE INDEX versions_missing ON versions (key) WHERE reason = 'payload_missing';
CREATE INDEX versions_by_size ON versions (owner_key, size_bytes);
