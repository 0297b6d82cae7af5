-- What a render learns about a file. Versions that were ready before have none of it until they
-- are rendered again.

ALTER TABLE versions ADD COLUMN kind TEXT
    CHECK (kind IN ('photo', 'graphic', 'animation', 'video', 'panorama'));
ALTER TABLE versions ADD COLUMN frames INTEGER;
ALTER TABLE versions ADD COLUMN duration_ms INTEGER;
ALTER TABLE versions ADD COLUMN thumb_hash BLOB;
ALTER TABLE versions ADD COLUMN exposure_seconds REAL;
ALTER TABLE versions ADD COLUMN f_number REAL;
ALTER TABLE versions ADD COLUMN iso INTEGER;
ALTER TABLE versions ADD COLUMN focal_length_mm REAL;
ALTER TABLE versions ADD COLUMN latitude REAL;
ALTER TABLE versions ADD COLUMN longitude REAL;
ALTER TABLE versions ADD COLUMN camera TEXT;
ALTER TABLE versions ADD COLUMN lens TEXT;

-- The owner's own caption is photos.caption, which no render touches.
ALTER TABLE versions ADD COLUMN file_caption TEXT;
