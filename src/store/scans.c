#include "store/scans.h"

#include "store/query.h"

bool scans_insert(struct db *db, struct version *v, const char *malware_name,
                  const char *signatures, struct err *e) {
    v->is_clean = !malware_name;
    return RUN(db, e,
               "INSERT INTO scans (version_key, verdict, malware_name, signatures, scanned_ms)"
               " VALUES (?, ?, ?, ?, ?)",
               INT(v->key), TEXT(v->is_clean ? "clean" : "infected"), TEXT(malware_name),
               TEXT(signatures), NOW(db));
}
