/* The check that walks a slice of the stored files, and finds orphans: files that no row refers to.
 * An orphan is moved to lost+found, since it may be the only copy of a photo. */
#include <stdlib.h>
#include <string.h>

#include "app/maintenance/old_database.h"
#include "app/maintenance/reconcile/batch.h"
#include "store/accounts/audit.h"
#include "store/maintenance/tombstones.h"
#include "store/photos/files.h"

#define KEYS_WANTED 2000 /* whole shards are taken until there are this many */
#define SUSPECTS_MAX 200

struct orphan_check {
    struct batch *batch;
    struct key_list known;
    int64_t end_shard;
    const char *suspects[SUSPECTS_MAX];
    size_t suspect_count;
    size_t excess_count; /* suspects beyond SUSPECTS_MAX */
    struct err unlisted; /* about a folder that could not be walked */
};

static int compare_keys(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* What lies outside the shards, quarantine above all, is looked at in every routine batch. */
static bool covers_the_rest(const struct batch *batch) {
    return batch->cursor.shard == 0 || batch->kind == RECONCILE_ROUTINE;
}

static bool read_rows(struct db *db, struct batch *batch, void *state, struct err *e) {
    struct orphan_check *check = state;
    check->batch = batch;
    check->end_shard = batch->cursor.shard;
    while (check->end_shard != RECONCILE_END && check->end_shard < BLOB_SHARDS &&
           check->known.count < KEYS_WANTED) {
        if (!files_list_shard(db, (int)check->end_shard++, &check->known, e)) return false;
    }
    if (covers_the_rest(batch) && !files_list_quarantine(db, &check->known, e)) return false;
    if (!files_list_orphans(db, &check->known, e)) return false;
    if (check->known.count > 0) {
        qsort(check->known.keys, check->known.count, sizeof(const char *), compare_keys);
    }
    batch->next.shard = check->end_shard == BLOB_SHARDS ? RECONCILE_END : check->end_shard;
    return true;
}

static void visit(void *context, const char *key) {
    struct orphan_check *check = context;
    const struct key_list *known = &check->known;
    check->batch->files_seen++;
    bool is_known =
        known->count > 0 && bsearch(&key, known->keys, known->count, sizeof key, compare_keys);
    if (is_known) return;
    if (check->suspect_count < SUSPECTS_MAX) {
        check->suspects[check->suspect_count++] = arena_text(check->batch->arena, key);
    } else {
        check->excess_count++;
    }
}

static void walk(struct orphan_check *check, int shard) {
    struct err e;
    if (!blobs_walk(check->batch->library->blobs, shard, visit, check, &e)) check->unlisted = e;
}

static void examine_files(struct batch *batch, void *state) {
    struct orphan_check *check = state;
    if (covers_the_rest(batch)) walk(check, BLOB_SHARD_REST);
    for (int64_t shard = batch->cursor.shard; shard < check->end_shard; shard++) {
        walk(check, (int)shard);
    }
}

enum verdict {
    IS_KNOWN,
    IS_LATE_OUTPUT, /* written by a job after it had lost its lease, or only cached */
    IS_UNKNOWN,
};

/* A job makes tombstones for its files before it writes them, so such a file is no orphan. */
static bool judge(struct db *db, struct batch *batch, const char *key, enum verdict *verdict,
                  struct err *e) {
    bool is_referenced = false;
    bool has_tombstone = false;
    bool is_late = false;
    if (!files_is_referenced(db, key, &is_referenced, e) ||
        !tombstones_has(db, key, &has_tombstone, e) || !tombstones_had(db, key, &is_late, e)) {
        return false;
    }
    *verdict = is_late || blob_is_cached(key) ? IS_LATE_OUTPUT : IS_UNKNOWN;
    if (is_referenced || has_tombstone || blob_size(batch->library->blobs, key) < 0)
        *verdict = IS_KNOWN;
    return true;
}

/* If many originals are orphans, the database is probably an old one. The library then pauses, and
 * the files stay where they are. */
static bool hold_if_database_is_old(struct db *db, const struct orphan_check *check,
                                    const enum verdict *verdicts, struct err *e) {
    struct batch *batch = check->batch;
    size_t count = 0;
    for (size_t i = 0; i < check->suspect_count; i++) {
        const char *key = check->suspects[i];
        count += verdicts[i] == IS_UNKNOWN && blob_holds_upload(key) && !blob_is_in_quarantine(key);
    }
    if (count < MANY_UNKNOWN_ORIGINALS || batch->kind == RECONCILE_ACCEPT_LOSS ||
        !batch_may_repair(batch))
        return true;
    batch_hold(batch, LOSS_OF_DATABASE);
    return mass_loss_of_database(db, batch->library, e);
}

static bool clear_away(struct db *db, struct batch *batch, const char *key, enum verdict verdict,
                       struct err *e) {
    bool repairs = batch_may_repair(batch);
    if (verdict == IS_KNOWN) return true;
    if (verdict == IS_LATE_OUTPUT) return !repairs || tombstones_insert(db, key, NULL, e);
    if (batch->is_held) return batch_note(batch, "unknown_file", key, false, "left where it is");
    if (blob_is_draft(key)) {
        return (!repairs || tombstones_insert(db, key, NULL, e)) &&
               batch_note(batch, "unfinished_file", key, repairs,
                          repairs ? "removed" : "`fsck --repair` removes it");
    }
    return (!repairs || (tombstones_insert_orphan(db, key, e) &&
                         audit_add(db, "file.set_aside", text_repair(batch->arena, key, 300),
                                   "no record knows this file; it goes to lost+found", e))) &&
           batch_note(batch, "unknown_file", key, repairs,
                      repairs ? "moved to lost+found" : "`fsck --repair` moves it to lost+found");
}

static bool act_on_findings(struct db *db, struct batch *batch, void *state, struct err *e) {
    const struct orphan_check *check = state;
    enum verdict verdicts[SUSPECTS_MAX] = {0};
    for (size_t i = 0; i < check->suspect_count; i++) {
        if (!judge(db, batch, check->suspects[i], &verdicts[i], e)) return false;
    }
    if (!hold_if_database_is_old(db, check, verdicts, e)) return false;

    bool has_found_any = false;
    for (size_t i = 0; i < check->suspect_count; i++) {
        has_found_any |= verdicts[i] == IS_UNKNOWN;
        if (!clear_away(db, batch, check->suspects[i], verdicts[i], e)) return false;
    }
    bool has_more = has_found_any && check->excess_count > 0;
    if (has_more && batch_may_repair(batch)) { /* takes the same slice again, and counts it then */
        batch->next.shard = batch->cursor.shard;
        batch->files_seen = 0;
        batch->has_more_due = true;
        return true;
    }
    if (has_more) {
        batch_note(batch, "unknown_file",
                   arena_printf(batch->arena, "and up to %zu more", check->excess_count), false,
                   "`fsck --repair` moves them to lost+found");
    }
    return check->unlisted.code == ERR_NONE ||
           batch_note(batch, "folder_unreadable", check->unlisted.text, false,
                      "check the disk and the folder's permissions");
}

const struct check reconcile_orphans = {sizeof(struct orphan_check), read_rows, examine_files,
                                        act_on_findings};
