/* Public links (shares), their guests, and the viewer, who is whoever asks to see a photo. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A link to an album, a photo or a selection. A link to none of them is a drop box, which only
 * takes uploads. */
struct share {
    int64_t key;
    const char *id;
    const char *token; /* the secret in its URL */
    int64_t owner_key;
    int64_t album_key; /* at most one of album_key and photo_key is not 0 */
    const char *album_id;
    int64_t photo_key;
    const char *photo_id;
    bool is_selection; /* it shares loose photos, and has neither of those */

    const char *title;         /* may be NULL; a look-up falls back on the album's title */
    const char *password_hash; /* or NULL */
    int64_t expires_ms;        /* 0: never */
    bool has_expired;
    int64_t created_ms;

    bool allows_view;
    bool allows_download;
    bool allows_location;
    bool allows_upload;

    /* The budget for guests' uploads. What is used includes uploads that are still open. */
    int64_t max_files;
    int64_t max_bytes;
    int64_t used_files;
    int64_t used_bytes;
    int64_t spared_files; /* uploads that cost no budget: cancelled, expired or duplicates */
};

/* A visitor who has given a name in order to upload. */
struct guest {
    int64_t key; /* 0: nobody */
    const char *name;
};

/* An account, or the visitor of a link. */
struct viewer {
    int64_t user_key;         /* 0 for a visitor */
    bool sees_albums;         /* may see what others share with it; not with an upload token */
    const struct share *link; /* NULL for an account */
    struct guest guest;
};
