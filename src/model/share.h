/* Links, their guests, and who may be looking at a photo. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A link to an album, to a photo, or to neither: a drop box. */
struct share {
    int64_t key;
    const char *id;
    const char *token;
    int64_t owner_key;
    int64_t album_key; /* either may be 0 */
    const char *album_id;
    int64_t photo_key;
    const char *photo_id;

    const char *title;         /* when it is read, its own or else the album's; may be NULL */
    const char *password_hash; /* or NULL */
    int64_t expires_ms;        /* or 0 */
    bool has_expired;
    int64_t created_ms;

    bool allows_view;
    bool allows_download;
    bool allows_location;
    bool allows_upload;
    int64_t max_files;
    int64_t max_bytes;
    int64_t used_files;
    int64_t used_bytes;
    int64_t spared_files; /* uploads that were cancelled, expired or duplicates */
};

struct guest {
    int64_t key; /* 0: nobody */
    const char *name;
};

/* An account, or the visitor of a link. */
struct viewer {
    int64_t user_key;         /* 0 for a visitor */
    bool sees_albums;         /* so also the photos that others have put into them */
    const struct share *link; /* NULL for an account */
    struct guest guest;
};
