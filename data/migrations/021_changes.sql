-- Every change becomes an event, for those who may see it; see store/queue/changes.h.

-- Changes that have no event yet. The notes of one type and subject become one event.
CREATE TABLE change_notes (
    type           TEXT NOT NULL,
    subject_id     TEXT NOT NULL, -- '' for a type that has none; for photos, their owner's id
    photo_id       TEXT NOT NULL, -- for photos; '' stands for all of them
    audience       TEXT NOT NULL,
    audience_key   INTEGER NOT NULL,
    owner_key      INTEGER NOT NULL,
    correlation_id TEXT NOT NULL,
    causation_id   TEXT NOT NULL,
    due_steady     INTEGER NOT NULL,
    PRIMARY KEY (type, subject_id, photo_id, audience, audience_key)
) STRICT, WITHOUT ROWID;
CREATE INDEX change_notes_by_due ON change_notes (due_steady);

-- Who hears each event whose type ends in "Changed".
CREATE TABLE event_audiences (
    audience     TEXT NOT NULL,
    audience_key INTEGER NOT NULL,
    sequence     INTEGER NOT NULL REFERENCES outbox ON DELETE CASCADE,
    PRIMARY KEY (audience, audience_key, sequence)
) STRICT, WITHOUT ROWID;
CREATE INDEX event_audiences_by_event ON event_audiences (sequence);

DROP INDEX outbox_by_owner;
CREATE INDEX outbox_by_owner ON outbox (owner_key, sequence)
    WHERE type != 'ObjectCreated' AND type NOT GLOB '*Requested' AND type NOT GLOB '*Changed';

-- A link's expiry is a change too, which is announced once.
ALTER TABLE shares ADD COLUMN is_expiry_announced INTEGER NOT NULL DEFAULT 0;
CREATE INDEX shares_by_expiry ON shares (expires_steady)
    WHERE expires_steady NOT NULL AND NOT is_expiry_announced;
