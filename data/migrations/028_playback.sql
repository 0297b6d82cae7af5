-- What browsers are given to play for a video or a motion photo: 'original' or 'copy'.
ALTER TABLE versions ADD COLUMN playback TEXT;

-- Where the video lies inside a motion photo.
ALTER TABLE versions ADD COLUMN clip_offset INTEGER;
ALTER TABLE versions ADD COLUMN clip_bytes INTEGER;
