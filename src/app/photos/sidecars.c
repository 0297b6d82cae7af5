#include "app/photos/sidecars.h"

#include "store/photos/sidecars.h"
#include "store/photos/versions.h"

bool sidecar_note_resent(struct db *db, struct version *stored, struct err *e) {
    if (!text_equal(stored->picture.content_type, XMP_CONTENT_TYPE)) return true;
    stored->active_steady_ms = db_steady_ms(db);
    return versions_save(db, stored, stored->status, e);
}

static bool save_if_changed(struct db *db, struct version *current,
                            const struct sidecar_values *stored, struct sidecar_values merged,
                            struct err *e) {
    if (!sidecar_values_differ(db_arena(db), stored, &merged)) return true;
    return sidecars_save_imported(db, current, &merged, e);
}

bool sidecar_import(struct db *db, struct version *current, const struct sidecar_values *values,
                    struct err *e) {
    struct sidecar_values stored;
    return sidecars_find_imported(db, current->photo.key, &stored, e) &&
           save_if_changed(db, current, &stored, sidecar_values_over(*values, stored), e);
}

bool sidecar_restore(struct db *db, struct version *current, const struct sidecar_values *values,
                     struct err *e) {
    struct sidecar_values stored;
    return sidecars_find_imported(db, current->photo.key, &stored, e) &&
           save_if_changed(db, current, &stored, sidecar_values_over(stored, *values), e);
}
