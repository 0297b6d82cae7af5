#include "app/ingest/path_quota.h"

#include "app/ingest/quota.h"
#include "store/accounts/users.h"
#include "store/ingest/paths.h"

bool path_quota_used(struct db *db, int64_t owner_key, int64_t *bytes, struct err *e) {
    if (!paths_cost(db, owner_key, bytes, e)) return false;
    *bytes = LARGER(*bytes - PATH_QUOTA_FREE_BYTES, 0);
    return true;
}

bool path_quota_check_growth(struct db *db, struct library *library, int64_t owner_key,
                             int64_t used_before, struct err *e) {
    struct user owner;
    int64_t used = 0;
    if (!path_quota_used(db, owner_key, &used, e)) return false;
    if (used <= used_before) return true;

    int64_t file_bytes = 0;
    if (!users_find(db, owner_key, &owner, e) || !quota_used_bytes(db, &owner, &file_bytes, e))
        return false;
    if (owner.quota_bytes != NO_QUOTA && file_bytes + used > owner.quota_bytes) {
        return fail(
            e, ERR_QUOTA,
            "This would take you past your quota of %s: your files would use %s, and the "
            "names of your WebDAV files and folders %s. Delete some, or ask an admin for more.",
            text_of_size(owner.quota_bytes).text, text_of_size(file_bytes).text,
            text_of_size(used).text);
    }
    return blobs_check_space(library->blobs, used - used_before, e);
}
