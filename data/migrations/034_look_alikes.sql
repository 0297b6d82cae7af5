-- Look-alikes: photos of one account that are resized or recompressed copies of each other.

CREATE TABLE look_alike_groups (
    key       INTEGER PRIMARY KEY AUTOINCREMENT,
    owner_key INTEGER NOT NULL,
    is_open   INTEGER NOT NULL DEFAULT 0 -- it has something for its owner to decide
) STRICT;
CREATE INDEX look_alike_groups_open ON look_alike_groups (owner_key) WHERE is_open;

-- A photo has a row only if it can be compared. It stays in its group while it is in the trash.
CREATE TABLE likenesses (
    photo_key INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    number    INTEGER NOT NULL, -- of the version that it was made from
    owner_key INTEGER NOT NULL,
    bucket    INTEGER NOT NULL, -- see model/look_alikes/buckets.h
    group_key INTEGER,
    is_kept   INTEGER NOT NULL DEFAULT 0, -- its owner has said to keep it, although it is a copy
    cells     BLOB NOT NULL
) STRICT;
CREATE INDEX likenesses_by_bucket ON likenesses (owner_key, bucket);
CREATE INDEX likenesses_by_group ON likenesses (group_key) WHERE group_key NOT NULL;

-- The members that their owner is shown: ready, outside the trash, and not stacked.
CREATE VIEW shown_look_alikes AS
    SELECT l.photo_key, l.group_key, l.is_kept FROM likenesses l CROSS JOIN photos p
    ON p.key = l.photo_key AND p.current_number = l.number AND p.status = 'ready' AND p.shelf = 0;

-- Each trigger below has a group reviewed by setting its is_open to -1.
CREATE TRIGGER review_look_alike_group AFTER UPDATE OF is_open ON look_alike_groups
WHEN new.is_open = -1 BEGIN
    UPDATE look_alike_groups SET is_open = (
        SELECT count(*) > 1 AND NOT min(is_kept) FROM shown_look_alikes WHERE group_key = new.key)
        WHERE key = new.key;
    DELETE FROM look_alike_groups WHERE key = new.key
        AND NOT EXISTS (SELECT 1 FROM likenesses WHERE group_key = new.key);
END;

CREATE TRIGGER review_changed_likeness AFTER UPDATE OF group_key, is_kept ON likenesses BEGIN
    UPDATE look_alike_groups SET is_open = -1 WHERE key IN (old.group_key, new.group_key);
END;

CREATE TRIGGER review_deleted_likeness AFTER DELETE ON likenesses BEGIN
    UPDATE look_alike_groups SET is_open = -1 WHERE key = old.group_key;
END;

CREATE TRIGGER review_changed_look_alike
AFTER UPDATE OF status, current_number, deleted_ms, parent_key ON photos BEGIN
    UPDATE look_alike_groups SET is_open = -1
        WHERE key = (SELECT group_key FROM likenesses WHERE photo_key = new.key);
END;

CREATE TRIGGER give_likeness AFTER UPDATE OF owner_key ON photos BEGIN
    UPDATE likenesses SET owner_key = new.owner_key, group_key = NULL WHERE photo_key = new.key;
END;
