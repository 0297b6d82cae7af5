-- A notification about an album leads to it.
ALTER TABLE notifications ADD COLUMN album_id TEXT;
