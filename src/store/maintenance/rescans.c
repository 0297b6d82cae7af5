#include "store/maintenance/rescans.h"

#include "store/photos/version_row.h"

#define CAN_BE_BLOCKED "v.status IN ('scanned', 'ready', 'failed', 'superseded')"

static bool read_version(struct query q, struct version *v, struct err *e) {
    *v = (struct version){0};
    if (query_next(&q)) col_version(&q, v);
    return query_close(&q, e);
}

bool rescans_next_file(struct db *db, const char *sha256, struct version *v, struct err *e) {
    return read_version(QUERY(db,
                              SELECT_VERSION
                              " WHERE v.sha256 > ? AND " CAN_BE_BLOCKED
                              " AND v.reason IS NOT 'payload_missing' ORDER BY v.sha256",
                              TEXT(sha256)),
                        v, e);
}

bool rescans_next_copy(struct db *db, const char *sha256, int64_t after_key, struct version *v,
                       struct err *e) {
    return read_version(QUERY(db,
                              SELECT_VERSION
                              " WHERE v.sha256 = ? AND +v.key > ? AND " CAN_BE_BLOCKED
                              " ORDER BY +v.key",
                              TEXT(sha256), INT(after_key)),
                        v, e);
}
