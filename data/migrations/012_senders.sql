-- Workers are shared among senders: an account, and each link through which guests send it files.

-- 0 for the account's own work. It refers to no row, since a job outlives a revoked link.
ALTER TABLE inbox ADD COLUMN link_key INTEGER NOT NULL DEFAULT 0;
UPDATE inbox SET link_key = coalesce((
        SELECT share_key FROM versions v JOIN photos p ON p.key = photo_key
        JOIN guests g ON g.key = guest_key WHERE v.key = version_key AND number = 1), 0)
    WHERE state != 'done';

DROP INDEX inbox_ready;
CREATE INDEX inbox_ready ON inbox (lane, is_background, owner_key, link_key) WHERE state = 'ready';

-- Each new issue counts its reporter's open ones, which must not mean reading all their texts.
CREATE INDEX issues_open_by_owner ON issues (owner_key, status) WHERE status = 'open';
