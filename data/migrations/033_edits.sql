-- A photo's rotation, and an album's description and order.

ALTER TABLE photos ADD COLUMN edited_rotation INTEGER; -- 90, 180 or 270

-- EXIF's 1 to 8. A file from before this column is read for it when its photo is first turned.
ALTER TABLE versions ADD COLUMN orientation INTEGER;

ALTER TABLE albums ADD COLUMN description TEXT;
ALTER TABLE albums ADD COLUMN sort_order TEXT NOT NULL DEFAULT 'newest';
