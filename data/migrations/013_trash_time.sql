-- From here on, photos.deleted_steady counts only the time for which a server has run, from 0. What
-- is in the trash starts its time again, since the clock that it went in by may have been wrong.

-- A companion that was trashed by itself was listed nowhere. It gets its own tile in the trash.
UPDATE photos SET parent_key = NULL, role = NULL
WHERE parent_key NOT NULL AND deleted_steady NOT NULL AND NOT coalesce(
    deleted_steady >= (SELECT deleted_steady FROM photos parent WHERE parent.key = photos.parent_key),
    false);

UPDATE photos SET deleted_steady = 0 WHERE deleted_steady NOT NULL;
