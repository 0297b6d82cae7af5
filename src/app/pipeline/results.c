#include "app/pipeline/results.h"

#include "app/photos/companions.h"
#include "app/pipeline/malware.h"
#include "app/pipeline/queue.h"
#include "app/pipeline/transition.h"
#include "app/pipeline/unrendered.h"
#include "base/text.h"
#include "model/text/screenshot.h"
#include "store/accounts/audit.h"
#include "store/accounts/notifications.h"
#include "store/ingest/paths.h"
#include "store/photos/companions.h"
#include "store/photos/derived_files.h"
#include "store/photos/files.h"
#include "store/photos/history.h"
#include "store/photos/scans.h"
#include "store/photos/texts.h"
#include "store/photos/versions.h"
#include "store/queue/changes.h"
#include "store/queue/stage_results.h"

bool results_discard(struct db *db, struct version *v, struct err *e) {
    v->revision = 0;
    return queue_withdraw(db, v, ALL_CONSUMERS, e) && derived_files_drop_all(db, v, e) &&
           stage_results_drop_all(db, v->key, e) && texts_save(db, v->key, "", e);
}

/* A version that has been replaced keeps its original, and nothing that was made from it. */
static bool supersede(struct db *db, struct version *v, struct err *e) {
    const char *note =
        arena_printf(db_arena(db), "by version %lld", (long long)v->photo.current_number);
    return results_discard(db, v, e) && transition(db, v, MOVE_SUPERSEDE, REASON_NONE, note, e);
}

/* An older version that has not been scanned yet is superseded later, by result_clean. */
static bool supersede_older(struct db *db, const struct version *current, struct err *e) {
    struct version_list all;
    if (current->number == 1) return true;
    bool ok = versions_list_of_photo(db, current->photo.key, &all, e);
    for (struct version *v = all.items; ok && v->number < current->number; v++) {
        if (status_allows(v->status, MOVE_SUPERSEDE)) ok = supersede(db, v, e);
    }
    return ok;
}

bool result_clean(struct db *db, struct version *v, const char *signatures, const char *storage_key,
                  struct err *e) {
    const char *note = arena_printf(db_arena(db), "clean, by %s", signatures);
    v->storage_key = storage_key;
    if (!scans_insert(db, v, NULL, signatures, e) ||
        !files_add_original(db, v->sha256, v->size_bytes, e) ||
        !transition(db, v, MOVE_PASS_SCAN, REASON_NONE, note, e)) {
        return false;
    }
    return v->number < v->photo.current_number ? supersede(db, v, e) : queue_resume(db, v, e);
}

/* The scanner can be wrong, so a flagged file is deleted only if its sender is there to be told and
 * still has it. A sync may have deleted its own copy already, and so may the sender of a file that
 * had passed an earlier scan. */
static bool may_be_last_copy(struct db *db, const struct version *v, bool *may, struct err *e) {
    *may = version_came_by_path(v) || v->is_clean;
    return *may || paths_have_photo(db, v->photo.key, v->sha256, may, e);
}

static bool refuse(struct db *db, struct version *v, const char *malware_name, struct err *e) {
    if (v->status == STATUS_BLOCKED) {
        v->detail = malware_name;
        return versions_save(db, v, v->status, e);
    }
    bool is_kept = false;
    if (v->number == v->photo.current_number && !companions_free(db, v->photo.key, e)) return false;
    return may_be_last_copy(db, v, &is_kept, e) &&
           transition(db, v, is_kept ? MOVE_BLOCK : MOVE_REJECT, REASON_MALWARE, malware_name, e);
}

bool result_infected(struct db *db, struct version *v, const char *signatures,
                     const char *malware_name, struct err *e) {
    const char *note = arena_printf(db_arena(db), "%s, by %s", malware_name, signatures);
    int64_t blocked = 0;

    /* A version has thumbnails already if it is scanned again because its file was repaired. */
    return results_discard(db, v, e) && scans_insert(db, v, malware_name, signatures, e) &&
           history_add(db, v->key, "scanned", note, e) && refuse(db, v, malware_name, e) &&
           audit_add(db, "photo.malware", v->photo.id, note, e) &&
           block_copies(db, v->sha256, signatures, malware_name, &blocked, e);
}

static bool become_ready(struct db *db, struct version *v, const char *note, struct err *e) {
    const char *type = v->picture.content_type;
    if (v->declared_type && !text_equal(v->declared_type, type)) {
        const char *remark =
            arena_printf(db_arena(db), "declared as %s, but it is %s", v->declared_type, type);
        if (!history_add(db, v->key, "type corrected", remark, e)) return false;
    }
    if (v->number > 1 && !companion_unstack_for_use(db, v, e)) return false;
    v->photo.current_number = v->number;
    return transition(db, v, MOVE_RENDER, REASON_NONE, note, e) && supersede_older(db, v, e) &&
           notifications_drop_failures(db, v->photo.id, v->upload_id, e);
}

/* The renderer knows whether a file calls itself a screenshot, but not the file's name. */
static bool save_metadata(struct db *db, struct version *v, const struct description *found,
                          struct err *e) {
    struct description description = *found;
    description.is_screenshot = picture_is_screenshot(&v->picture, found, v->filename);
    return versions_save_metadata(db, v, &description, e);
}

bool result_rendered(struct db *db, struct version *v, const struct picture *picture,
                     const struct description *description, int64_t revision,
                     const struct blob thumbnails[VARIANT_COUNT], struct err *e) {
    const char *note =
        arena_printf(db_arena(db), "%s of %u x %u, transform revision %lld", picture->content_type,
                     picture->upright.width, picture->upright.height, (long long)revision);
    if (version_is_unrendered(v) && !unrendered_revive(db, v, e)) return false;
    v->picture = *picture;
    v->revision = revision;
    for (enum variant variant = 0; variant < VARIANT_COUNT; variant++) {
        struct recipe recipe = thumbnail_recipe(variant, revision);
        if (!derived_files_replace(db, v, recipe, thumbnails[variant], e)) return false;
    }
    if (!save_metadata(db, v, description, e)) return false;
    if (v->status == STATUS_READY) {
        if (!versions_save(db, v, v->status, e) ||
            !history_add(db, v->key, "rerendered", note, e) ||
            !changes_note_photo(db, v->photo.key, e))
            return false;
    } else if (!become_ready(db, v, note, e)) {
        return false;
    }
    return companions_pair_photo(db, v, e);
}

static bool has_been_rendered(const struct version *v) {
    return v->picture.upright.width > 0;
}

/* Saves what is learnt from a file's headers. The type of a file with thumbnails stays as it is. */
static bool save_headers(struct db *db, struct version *v, const struct picture *found,
                         const struct description *description, struct err *e) {
    struct picture *picture = &v->picture;
    if (!has_been_rendered(v)) TEXT_COPY(picture->content_type, found->content_type);
    TEXT_COPY(picture->content_id, found->content_id);
    if (text_equal(picture->content_type, PDF_CONTENT_TYPE)) picture->kind = KIND_DOCUMENT;
    picture->taken = found->taken;
    picture->lesser_time = found->lesser_time;
    if (found->duration_ms) picture->duration_ms = found->duration_ms;
    return save_metadata(db, v, description, e) && versions_save(db, v, v->status, e);
}

bool result_identified(struct db *db, struct version *v, const struct picture *found,
                       const struct description *description, struct err *e) {
    if (!*found->content_type || has_been_rendered(v)) return true;
    return save_headers(db, v, found, description, e);
}

/* A file that had thumbnails may fail now, as when max_pixels has been lowered. It then keeps what
 * it has, since the reading may have stopped before its metadata. */
bool result_read_again(struct db *db, struct version *v, const struct picture *found,
                       const struct description *description, const struct failure *failure,
                       struct err *e) {
    bool has_failed = failure->class != FAILURE_NONE;
    if (!*found->content_type || (has_failed && has_been_rendered(v))) return true;
    if (has_failed && text_equal(found->content_type, XMP_CONTENT_TYPE)) {
        v->reason = failure->reason; /* says whether the sidecar is damaged */
        v->detail = failure->detail;
    }
    return save_headers(db, v, found, description, e) && changes_note_photo(db, v->photo.key, e) &&
           companions_pair_photo(db, v, e);
}
