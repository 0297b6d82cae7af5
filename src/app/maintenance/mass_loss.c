#include "app/maintenance/mass_loss.h"

#include <string.h>

#include "app/library.h"
#include "app/maintenance/health.h"
#include "app/maintenance/old_database.h"
#include "base/clock.h"
#include "base/log.h"
#include "store/maintenance/losses.h"
#include "store/replica/replica_originals.h"

#define SAMPLE_SIZE 100
#define MANY_FILES 5
#define MANY_FOLDERS 3
#define LARGE_PERCENT 10

struct sample {
    size_t count;
    size_t missing;
    size_t missing_with_folder;
};

bool mass_loss_stops(enum consumer_id consumer) {
    return consumers[consumer].job_kind == JOB_STAGE || consumers[consumer].job_kind == JOB_SIGNAL;
}

/* The query fails on a database that `doctor` finds before its upgrade, and nothing is evicted
 * then.
 */
static bool is_evicted(struct db *db, const char *key) {
    struct original original;
    struct err e;
    return originals_find(db, strrchr(key, '/') + 1, &original, &e) && original.is_evicted;
}

static struct sample look_for(struct db *db, struct blobs *blobs, const struct key_list *list) {
    struct sample sample = {.count = list->count};
    for (size_t i = 0; i < list->count; i++) {
        if (blob_size(blobs, list->keys[i]) >= 0) continue;
        if (is_evicted(db, list->keys[i])) {
            sample.count--;
            continue;
        }
        sample.missing++;
        sample.missing_with_folder += !blob_folder_exists(blobs, list->keys[i]);
    }
    return sample;
}

/* The server never removes a folder, so a file that went with its folder is stronger evidence. */
static bool is_mass_loss(struct sample sample) {
    if (sample.missing == 0) return false;
    if (sample.missing_with_folder == sample.count) return true;
    return sample.missing * 100 >= sample.count * LARGE_PERCENT &&
           (sample.missing >= MANY_FILES || sample.missing_with_folder >= MANY_FOLDERS);
}

bool mass_loss_estimate(struct db *db, struct blobs *blobs, struct loss_estimate *estimate,
                        struct err *e) {
    *estimate = (struct loss_estimate){0};
    bool is_old = false;
    bool has_blocked = false;
    struct key_list original_keys;
    struct key_list quarantine_keys;
    if (!old_database_is_noted(db, &is_old, e) ||
        !losses_sample_originals(db, SAMPLE_SIZE, &original_keys, e) ||
        !losses_sample_quarantine(db, SAMPLE_SIZE, &quarantine_keys, e)) {
        return false;
    }
    if (!blob_folder_exists(blobs, "quarantine/") &&
        !losses_has_blocked_in_quarantine(db, &has_blocked, e)) {
        return false;
    }
    struct sample originals = look_for(db, blobs, &original_keys);
    struct sample quarantine = look_for(db, blobs, &quarantine_keys);
    estimate->missing = originals.missing + quarantine.missing;
    if (is_old) {
        estimate->kind = LOSS_OF_DATABASE;
    } else if (is_mass_loss(originals)) {
        estimate->kind = LOSS_OF_ORIGINALS;
    } else if (is_mass_loss(quarantine) || has_blocked) {
        estimate->kind = LOSS_OF_QUARANTINE;
    }
    return true;
}

static void pause_library(struct library *library, enum mass_loss kind) {
    blobs_trust_areas(library->blobs, 0);
    if (atomic_exchange(&library->mass_loss, kind) == kind) return;
    LOG(LOG_ERROR, "the library is paused", LOG_TEXT("cause", health_explain_mass_loss(kind)));
}

/* `areas` is the identity that the folders had before the sample was taken. If they were swapped
 * during it, the next check notices. */
static bool resume_library(struct library *library, uint64_t areas, struct err *e) {
    if (!areas) { /* a folder is missing, but no row expects a file in it */
        if (!blobs_make_areas(library->blobs, e)) return false;
        areas = blobs_identify_areas(library->blobs);
    }
    blobs_trust_areas(library->blobs, areas);
    if (atomic_exchange(&library->mass_loss, LOSS_NONE) != LOSS_NONE)
        LOG(LOG_INFO, "the library is no longer paused");
    return true;
}

/* Whether the number of missing files has changed lately. Someone is then copying them back, and
 * the last few must not be marked as lost. */
static bool are_files_returning(struct library *library, size_t missing) {
    int64_t now_ms = clock_monotonic_ms();
    if (missing != library->missing_in_sample) library->sample_changed_ms = now_ms;
    library->missing_in_sample = missing;
    return library->mass_loss != LOSS_NONE && missing > 0 &&
           now_ms - library->sample_changed_ms < library->settings->reconcile_every_ms;
}

static bool check(struct db *db, struct library *library, bool waits_for_files, struct err *e) {
    uint64_t areas = blobs_identify_areas(library->blobs);
    struct loss_estimate estimate;
    if (!mass_loss_estimate(db, library->blobs, &estimate, e)) return false;
    bool are_returning = are_files_returning(library, estimate.missing);
    if (estimate.kind != LOSS_NONE) pause_library(library, estimate.kind);
    if (estimate.kind != LOSS_NONE || (waits_for_files && are_returning)) return true;
    return resume_library(library, areas, e);
}

/* A pause for an old database is not checked again, since a full disk may have kept
 * old_database_note from recording it. */
bool mass_loss_check(struct db *db, struct library *library, struct err *e) {
    return library->mass_loss == LOSS_OF_DATABASE || check(db, library, true, e);
}

bool mass_loss_of_database(struct db *db, struct library *library, struct err *e) {
    pause_library(library, LOSS_OF_DATABASE);
    return old_database_note(db, e);
}

bool mass_loss_check_at_open(struct db *db, struct library *library, struct err *e) {
    bool is_old = false;
    if (!old_database_detect(db, library->settings->data, library->blobs, &is_old, e)) return false;
    if (is_old) return mass_loss_of_database(db, library, e) || e->code == ERR_FULL;
    if (!mass_loss_check(db, library, e)) return false;
    return library->mass_loss != LOSS_NONE || blobs_make_areas(library->blobs, e);
}

bool mass_loss_begin_accepting(struct db *db, struct library *library, struct err *e) {
    if (library->mass_loss == LOSS_OF_DATABASE) return old_database_accept(db, library, e);
    return true;
}

bool mass_loss_end_accepting(struct db *db, struct library *library, struct err *e) {
    return blobs_make_areas(library->blobs, e) && check(db, library, false, e);
}
