-- A time is stored as one text, which can also hold a fraction of a second, a partial date, or an
-- instant whose local time is unknown. See date_format in src/model/date.h.

ALTER TABLE versions ADD COLUMN taken_time TEXT;
ALTER TABLE versions ADD COLUMN lesser_time TEXT;
ALTER TABLE photos ADD COLUMN edited_time TEXT;
ALTER TABLE photos ADD COLUMN sidecar_time TEXT;

-- A video's header gave an instant, which was stored with the offset 0.
UPDATE versions SET taken_time = strftime('%Y-%m-%dT%H:%M:%S', taken_wall_s, 'unixepoch') || CASE
        WHEN taken_offset_minutes IS NULL THEN ''
        WHEN taken_offset_minutes = 0 AND content_type LIKE 'video/%' THEN 'Z'
        ELSE printf('%s%02d:%02d', iif(taken_offset_minutes < 0, '-', '+'),
                    abs(taken_offset_minutes) / 60, abs(taken_offset_minutes) % 60) END
    WHERE taken_wall_s NOT NULL;

UPDATE photos SET edited_time = strftime('%Y-%m-%dT%H:%M:%S', edited_wall_s, 'unixepoch') ||
        iif(edited_offset_minutes IS NULL, '',
            printf('%s%02d:%02d', iif(edited_offset_minutes < 0, '-', '+'),
                   abs(edited_offset_minutes) / 60, abs(edited_offset_minutes) % 60))
    WHERE edited_wall_s NOT NULL;

-- A year that was typed with two digits means the last such year up to the time of the edit.
UPDATE photos SET edited_time =
        iif('20' || substr(edited_time, 3, 2) <= strftime('%Y', updated_ms / 1000, 'unixepoch'),
            '20', '19') || substr(edited_time, 3)
    WHERE edited_time LIKE '00%';
UPDATE photos SET sort_ms = 1000 * unixepoch(substr(edited_time, 1, 19))
    WHERE edited_wall_s < unixepoch('0100-01-01');

-- An import stored the instant from a Takeout as if it were an edit. It is a sidecar's time.
UPDATE photos SET sidecar_time = substr(edited_time, 1, 19) || 'Z', edited_time = NULL
    WHERE edited_offset_minutes = 0 AND EXISTS (SELECT 1 FROM import_marks
        WHERE photo_key = photos.key AND fact = 'instant ' || (edited_wall_s * 1000));

ALTER TABLE versions DROP COLUMN taken_wall_s;
ALTER TABLE versions DROP COLUMN taken_offset_minutes;
ALTER TABLE photos DROP COLUMN edited_wall_s;
ALTER TABLE photos DROP COLUMN edited_offset_minutes;

-- The date in the timeline: see struct photo_date in src/model/dates/photo_date.h.

ALTER TABLE users ADD COLUMN time_zone TEXT;
ALTER TABLE photos ADD COLUMN sort_time TEXT;
ALTER TABLE photos ADD COLUMN date_source TEXT;
ALTER TABLE photos ADD COLUMN zone_source TEXT;
ALTER TABLE photos ADD COLUMN instant_ms INTEGER;
ALTER TABLE photos ADD COLUMN zone_minutes INTEGER;
CREATE INDEX photos_by_instant ON photos (owner_key, zone_source, guest_key, instant_ms, zone_minutes)
    WHERE zone_source NOT NULL;

CREATE TABLE stale_dates (photo_key INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE) STRICT;

-- Each photo stays where it is until its date has been worked out in the background.
UPDATE photos SET (sort_time, date_source) = (
    SELECT coalesce(edited_time, sidecar_time, taken_time,
                    strftime('%Y-%m-%dT%H:%M:%fZ', sort_ms / 1000.0, 'unixepoch')),
           CASE WHEN edited_time NOT NULL THEN 'edit' WHEN sidecar_time NOT NULL THEN 'sidecar'
                WHEN taken_time NOT NULL THEN 'capture' WHEN file_time_ms NOT NULL THEN 'modified'
                ELSE 'uploaded' END
    FROM versions WHERE photo_key = photos.key AND number = current_number);
INSERT INTO stale_dates SELECT key FROM photos;
