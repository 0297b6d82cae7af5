/* Uploads for the tests of app/ingest, with a chosen content and size. No file is written unless a
 * test writes one. */
#pragma once

#include "../rig.h"
#include "app/ingest/uploads.h"
#include "store/accounts/users.h"
#include "store/sharing/albums.h"
#include "store/sharing/guests.h"
#include "store/sharing/shares.h"

static const struct cause test_cause = {"user", "test", "test", "correlation", "causation"};

static inline const char *hash_of(const char *content) {
    return arena_text(&rig.arena, sha256_of(content, strlen(content)).hex);
}

/* An upload of which only the size is known, as for a reservation. */
static inline struct version announced(const struct user *owner, int64_t size_bytes) {
    struct version v = upload_new(&rig.arena, owner, "test", &test_cause);
    v.size_bytes = size_bytes;
    return v;
}

/* An upload whose bytes have all come, ready for its commit. */
static inline struct version transferred(const struct user *owner, const char *content) {
    struct version v = announced(owner, (int64_t)strlen(content));
    v.status = STATUS_TRANSFERRED;
    v.received_bytes = v.size_bytes;
    v.sha256 = hash_of(content);
    return v;
}

static inline struct user user_with_quota(const char *name, int64_t quota_bytes) {
    struct user user = rig_add_user(name);
    user.quota_bytes = quota_bytes;
    SUCCEEDS(users_save(rig.db, &user, &rig.e));
    return user;
}

/* A link that takes uploads into a new album. */
static inline struct share add_link(const struct user *owner, int64_t max_files,
                                    int64_t max_bytes) {
    struct album album = {.owner_key = owner->key, .title = "Wedding"};
    SUCCEEDS(albums_insert(rig.db, &album, &rig.e));
    struct share link = {.owner_key = owner->key,
                         .album_key = album.key,
                         .allows_upload = true,
                         .max_files = max_files,
                         .max_bytes = max_bytes};
    SUCCEEDS(shares_insert(rig.db, &link, &rig.e));
    return link;
}

static inline struct guest add_guest(const struct share *link, const char *name) {
    struct guest guest = {.name = name};
    SUCCEEDS(guests_save(rig.db, link->key, hash_of(name), &guest, &rig.e));
    return guest;
}

static inline struct version sent_by(struct guest guest, struct version v) {
    v.photo.guest = guest;
    return v;
}
