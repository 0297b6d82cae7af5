/* The scanner's verdicts. A version's latest one decides whether anything may read its bytes. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* `malware_name` is NULL for a clean file. */
MUST_USE bool scans_insert(struct db *db, struct version *v, const char *malware_name,
                           const char *signatures, struct err *e);

/* The findings that an admin has declared harmless in one version: names of malware, or
 * "unscannable". */
struct waivers {
    size_t count;
    const char **findings;
};
MUST_USE bool scans_waive(struct db *db, const struct version *v, const char *finding,
                          struct err *e);
MUST_USE bool scans_list_waivers(struct db *db, const struct version *v, struct waivers *waivers,
                                 struct err *e);

static inline bool waivers_cover(const struct waivers *waivers, const char *finding) {
    return text_index(finding, waivers->findings, waivers->count) >= 0;
}
