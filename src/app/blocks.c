#include "app/blocks.h"

#include "app/dead_letters.h"
#include "app/queue.h"
#include "app/results.h"
#include "app/transition.h"
#include "blob/blobs.h"
#include "store/audit.h"
#include "store/companions.h"
#include "store/history.h"
#include "store/renditions.h"
#include "store/rescans.h"
#include "store/scans.h"
#include "store/versions.h"

/* The thumbnails go, since a decoder that the file took over may have made them. The
 * companions get their own tiles, so that deleting the malware does not take them along. */
static bool block(struct db *db, struct version *v, const char *signatures,
                  const char *malware_name, struct err *e) {
    const char *note = arena_printf(db_arena(db), "%s, by %s", malware_name, signatures);
    v->revision = 0;
    if (v->number == v->photo.current_number && !companions_free(db, v->photo.key, e)) return false;
    return queue_withdraw(db, v, e) && scans_insert(db, v, malware_name, signatures, e) &&
           renditions_drop_obsolete(db, v, e) && history_add(db, v->key, "rescanned", note, e) &&
           transition(db, v, MOVE_BLOCK, REASON_MALWARE, malware_name, e) &&
           audit_add(db, "photo.block", v->photo.id, note, e);
}

/* Each event has its own upload for a cause, so no owner learns that another has the same bytes. */
bool block_copies(struct db *db, const char *sha256, const char *signatures,
                  const char *malware_name, int64_t *blocked, struct err *e) {
    const struct cause *outer = db_cause(db);
    struct version v = {0};
    bool ok = true;
    while (ok && (ok = rescans_find_next_copy(db, sha256, v.key, &v, e)) && v.key) {
        struct waivers waivers;
        struct cause cause = {"system", "rescan", "(rescan)", v.correlation_id, v.correlation_id};
        ok = scans_find_waivers(db, &v, &waivers, e);
        if (!ok || waivers_cover(&waivers, malware_name)) continue;
        db_act_for(db, db_arena(db), &cause);
        ok = block(db, &v, signatures, malware_name, e);
        db_act_for(db, db_arena(db), outer);
        ++*blocked;
    }
    return ok;
}

/* A file in quarantine leaves it only by a scan, which may still find other malware. */
static bool release(struct db *db, struct version *v, const char *reason, struct err *e) {
    const char *finding =
        v->status == STATUS_BLOCKED ? v->detail : reason_names[REASON_UNSCANNABLE];
    const char *note =
        arena_printf(db_arena(db), "version %lld, %s: %s", (long long)v->number, finding, reason);
    if (!scans_waive(db, v, finding, e) || !history_add(db, v->key, "released", finding, e) ||
        !audit_add(db, "photo.release", v->photo.id, note, e))
        return false;
    if (!blob_is_in_quarantine(v->storage_key))
        return result_clean(db, v, "an admin's release", v->storage_key, e);
    if (v->status == STATUS_FAILED) return version_retry(db, v, e);
    return scans_waive(db, v, reason_names[REASON_UNSCANNABLE], e) && queue_withdraw(db, v, e) &&
           queue_resume(db, v, e);
}

bool release_photo(struct db *db, const struct version *current, const char *reason,
                   int64_t *released, struct err *e) {
    struct version_list all;
    if (!versions_list_of_photo(db, current->photo.key, &all, e)) return false;
    for (struct version *v = all.items; v < all.items + all.count; v++) {
        bool is_unscannable = v->status == STATUS_FAILED && v->reason == REASON_UNSCANNABLE &&
                              blob_is_in_quarantine(v->storage_key);
        if (v->status != STATUS_BLOCKED && !is_unscannable) continue;
        if (!release(db, v, reason, e)) return false;
        ++*released;
    }
    return *released > 0 ||
           fail(e, ERR_CONFLICT,
                "This photo is %s. Only a file that is blocked or unscannable can be released.",
                status_names[current->status]);
}
