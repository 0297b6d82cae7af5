-- Invitations, second factors, and signing in through an OpenID Connect provider.

-- One-time secrets that expire. src/store/accounts/secrets.h lists their purposes.
CREATE TABLE secrets (
    hash           TEXT PRIMARY KEY,
    purpose        TEXT NOT NULL,
    user_key       INTEGER REFERENCES users ON DELETE CASCADE, -- whom it is for
    maker_key      INTEGER REFERENCES users ON DELETE CASCADE, -- the admin who made it
    name           TEXT COLLATE NOCASE,
    value          TEXT,
    quota_bytes    INTEGER,
    is_admin       INTEGER NOT NULL,
    expires_steady INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX secrets_by_user ON secrets (user_key, purpose);
CREATE INDEX secrets_by_maker ON secrets (maker_key);
CREATE INDEX secrets_by_purpose ON secrets (purpose, expires_steady);
CREATE INDEX secrets_by_expiry ON secrets (expires_steady);

CREATE TABLE second_factors (
    user_key  INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    secret    TEXT NOT NULL,   -- in base32
    used_step INTEGER NOT NULL -- of the last code that was accepted
) STRICT;

CREATE TABLE recovery_codes (
    user_key INTEGER NOT NULL REFERENCES second_factors ON DELETE CASCADE,
    hash     TEXT NOT NULL,
    PRIMARY KEY (user_key, hash)
) STRICT, WITHOUT ROWID;

-- The person at the provider who may sign in as the account.
CREATE TABLE identities (
    user_key INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    issuer   TEXT NOT NULL,
    subject  TEXT NOT NULL,
    UNIQUE (issuer, subject)
) STRICT;
