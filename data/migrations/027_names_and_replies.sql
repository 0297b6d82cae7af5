-- Names in place of ids for admins, and their replies to issues.

-- What the subject was called at the time, as JSON, since a purge or a revocation removes it.
ALTER TABLE audit ADD COLUMN about TEXT;

-- A webhook is named after its host. The steps cut the scheme, the query, the path and the login.
ALTER TABLE webhooks ADD COLUMN name TEXT NOT NULL DEFAULT '';
UPDATE webhooks SET name = substr(url, instr(url, '://') + 3);
UPDATE webhooks SET name = substr(name, 1, instr(name || '?', '?') - 1);
UPDATE webhooks SET name = substr(name, 1, instr(name || '/', '/') - 1);
UPDATE webhooks SET name = substr(name, instr(name, '@') + 1);
UPDATE webhooks SET name = name || '-' || key
WHERE key NOT IN (SELECT min(key) FROM webhooks GROUP BY name);

CREATE TABLE issue_replies (
    key        INTEGER PRIMARY KEY,
    issue_key  INTEGER NOT NULL REFERENCES issues ON DELETE CASCADE,
    author     TEXT NOT NULL, -- a name, which outlives the account
    text       TEXT NOT NULL,
    created_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX issue_replies_by_issue ON issue_replies (issue_key);
