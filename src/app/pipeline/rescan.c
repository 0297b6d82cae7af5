#include "app/pipeline/rescan.h"

#include "app/pipeline/malware.h"
#include "store/accounts/audit.h"
#include "store/db/meta.h"
#include "store/photos/history.h"
#include "store/photos/scans.h"
#include "store/photos/versions.h"
#include "store/queue/inbox.h"
#include "store/queue/lanes.h"

#define HAS_OFFICIAL "has_official_signatures" /* when the scanner last started */

bool rescan_start(struct db *db, bool is_automatic, struct err *e) {
    return rescans_begin(db, is_automatic, e) &&
           audit_add(db, "library.rescan", "every stored file",
                     is_automatic ? "the official signatures have arrived" : NULL, e);
}

static bool must_yield(struct db *db, bool *yields, struct err *e) {
    struct lane_list lanes;
    if (!lanes_list(db, &lanes, e)) return false;
    *yields = lanes.items[LANE_SCAN].is_paused;
    static const enum lane ahead[] = {LANE_SCAN, LANE_SCAN_LARGE, LANE_RENDER};
    for (size_t i = 0; i < COUNT(ahead) && !*yields; i++) {
        if (lanes.items[ahead[i]].is_paused) continue;
        if (!inbox_is_busy(db, lane_names[ahead[i]], yields, e)) return false;
    }
    return true;
}

bool rescan_plan(struct db *db, struct rescan_step *step, struct err *e) {
    int64_t had_official = 0;
    bool yields = false;
    if (!meta_get(db, HAS_OFFICIAL, &had_official, e) ||
        !allow_missing(rescans_find(db, &step->rescan, e), e))
        return false;
    step->action = had_official != step->has_official ? RESCAN_NOTE_SIGNATURES : RESCAN_NOTHING;
    if (step->action != RESCAN_NOTHING || !rescan_is_under_way(&step->rescan)) return true;

    if (!must_yield(db, &yields, e) ||
        !rescans_next_file(db, step->rescan.last_sha256, &step->version, e))
        return false;
    step->action = yields ? RESCAN_YIELD : step->version.key ? RESCAN_SCAN : RESCAN_END;
    return true;
}

/* The file may have been deleted meanwhile, or be one that an admin knows to be unscannable. */
static bool record_failure(struct db *db, const struct rescan_step *step,
                           const struct failure *failure, struct rescan *rescan, struct err *e) {
    struct version v;
    struct waivers waivers;
    if (!versions_find(db, step->version.key, &v, e)) return e->code == ERR_NOT_FOUND;
    if (!scans_list_waivers(db, &v, &waivers, e)) return false;
    if (v.reason == failure->reason || !text_equal(v.storage_key, step->version.storage_key) ||
        waivers_cover(&waivers, reason_names[failure->reason]))
        return true;
    rescan->failed++;
    db_follow(db, v.correlation_id);
    return history_add(db, v.key, "rescan failed", failure->detail, e) &&
           audit_add(db, "photo.rescan_failed", v.photo.id, failure->detail, e);
}

static bool record_scan(struct db *db, const struct rescan_step *step, const struct scan *scan,
                        struct rescan *rescan, struct err *e) {
    int64_t blocked = 0;
    rescan->last_sha256 = step->version.sha256;
    rescan->files++;
    if (scan->failure.class != FAILURE_NONE)
        return record_failure(db, step, &scan->failure, rescan, e);
    if (scan->infected &&
        !block_copies(db, step->version.sha256, scan->signatures, scan->malware_name, &blocked, e))
        return false;
    rescan->infected += blocked > 0;
    return true;
}

/* If another pass began since the plan, the old one's row is gone, and saving it does nothing. */
bool rescan_record(struct db *db, const struct rescan_step *step, const struct scan *scan,
                   struct err *e) {
    struct rescan rescan = step->rescan;
    if (step->action == RESCAN_NOTE_SIGNATURES) {
        return meta_set(db, HAS_OFFICIAL, step->has_official, e) &&
               (!step->has_official || rescan_start(db, true, e));
    }
    if (step->action == RESCAN_END) rescan.ended_ms = db_now_ms(db);
    return (step->action != RESCAN_SCAN || record_scan(db, step, scan, &rescan, e)) &&
           rescans_save(db, &rescan, e);
}
