-- Triggers keep only counters, tombstones and derived values. These two held rules, which are now
-- in app/accounts/notifications.c, and in link_revoke and album_delete of app/sharing/.

DROP TRIGGER hush_companions;
DROP TRIGGER abandon_uploads;
