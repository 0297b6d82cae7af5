#include "app/ingest/imports.h"

#include "store/ingest/imports.h"
#include "store/photos/photos.h"

const struct import_state import_absent = {"absent", "the library does not have it", NULL};
const struct import_state import_purged = {"deleted", "its owner has deleted it", NULL};

static struct import_state damaged(const char *photo_id) {
    const char *why = "the library's copy is damaged; run `fsck --repair`, and import it again";
    return (struct import_state){"damaged", why, photo_id};
}

struct import_state import_state_of(struct arena *a, const struct version *v) {
    const char *id = v->photo.id;
    if (v->reason == REASON_MALWARE || v->status == STATUS_BLOCKED) {
        const char *name = v->detail ? v->detail : "no name";
        const char *advice = v->status == STATUS_BLOCKED
                                 ? "; it is kept unserved, and `release` undoes a false alarm"
                                 : "";
        const char *why = arena_printf(a, "it holds malware (%s)%s", name, advice);
        return (struct import_state){"refused", why, id};
    }
    if (v->photo.deleted_ms)
        return (struct import_state){"deleted", "it is in its owner's trash", id};
    if (!v->storage_key) return (struct import_state){import_absent.name, import_absent.why, id};
    if (v->reason == REASON_PAYLOAD_MISSING) return damaged(id);
    if (v->status == STATUS_SCANNING) return (struct import_state){"scanning", NULL, id};
    if (version_may_be_read(v)) return (struct import_state){"stored", NULL, id};
    return (struct import_state){"refused", "it could not be scanned, and stays in quarantine", id};
}

bool import_state_of_path(struct db *db, const struct path_entry *entry, struct import_state *state,
                          struct err *e) {
    if (entry->left_out) {
        *state = (struct import_state){"ignored", entry->left_out, NULL};
    } else if (entry->is_lost) {
        *state = damaged(entry->photo_id);
    } else if (!entry->photo_id) {
        *state = import_purged;
    } else {
        struct photo_view view;
        if (!photos_find(db, entry->photo_id, ANY_OWNER, &view, e)) return false;
        *state = import_state_of(db_arena(db), &view.current);
    }
    return true;
}

bool import_state_of_hash(struct db *db, int64_t owner_key, const char *sha256, struct version *v,
                          struct import_state *state, struct err *e) {
    if (!allow_missing(imports_find_bytes(db, owner_key, sha256, v, e), e)) return false;
    if (v->key) {
        *state = import_state_of(db_arena(db), v);
        return true;
    }
    bool was_deleted = false;
    if (!photos_was_deleted(db, owner_key, sha256, &was_deleted, e)) return false;
    *state = was_deleted ? import_purged : import_absent;
    return true;
}

struct import_state import_state_on_disk(struct blobs *blobs, struct arena *a,
                                         const struct version *v) {
    bool is_intact = blob_examine(blobs, blob_of_version(v), 0) == BLOB_INTACT;
    return is_intact ? import_state_of(a, v) : damaged(v->photo.id);
}

bool import_allow_deleted(struct db *db, struct path_ingest *file, struct err *e) {
    const struct version *upload = &file->commit.upload;
    file->commit.is_unattended = false;
    return imports_forget_purge(db, upload->photo.owner_key, upload->sha256, e);
}
