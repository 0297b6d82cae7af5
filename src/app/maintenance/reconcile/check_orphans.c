/* The part of a pass that holds a slice of the files against the rows. */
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
    size_t excess_count; /* suspects that found no room */
    struct err unlisted; /* about a folder that could not be walked */
};

static int compare_keys(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* What lies outside the shards, quarantine above all, is looked at on every routine pass. */
static bool covers_the_rest(const struct batch *batch) {
    return batch->cursor.shard == 0 || batch->kind == RECONCILE_ROUTINE;
}

bool check_orphans_read(struct db *db, struct batch *batch, struct err *e) {
    struct orphan_check *orphan_check = batch->orphan_check =
        ARENA_NEW(batch->arena, struct orphan_check);
    orphan_check->batch = batch;
    orphan_check->end_shard = batch->cursor.shard;
    while (orphan_check->end_shard != RECONCILE_END && orphan_check->end_shard < BLOB_SHARDS &&
           orphan_check->known.count < KEYS_WANTED) {
        if (!files_list_shard(db, (int)orphan_check->end_shard++, &orphan_check->known, e))
            return false;
    }
    if (covers_the_rest(batch) && !files_list_quarantine(db, &orphan_check->known, e)) return false;
    if (!files_list_orphans(db, &orphan_check->known, e)) return false;
    if (orphan_check->known.count > 0) {
        qsort(orphan_check->known.keys, orphan_check->known.count, sizeof(const char *),
              compare_keys);
    }
    batch->next.shard =
        orphan_check->end_shard == BLOB_SHARDS ? RECONCILE_END : orphan_check->end_shard;
    return true;
}

static void visit(void *context, const char *key) {
    struct orphan_check *orphan_check = context;
    const struct key_list *known = &orphan_check->known;
    orphan_check->batch->files_seen++;
    bool is_known =
        known->count > 0 && bsearch(&key, known->keys, known->count, sizeof key, compare_keys);
    if (is_known) return;
    if (orphan_check->suspect_count < SUSPECTS_MAX) {
        orphan_check->suspects[orphan_check->suspect_count++] =
            arena_text(orphan_check->batch->arena, key);
    } else {
        orphan_check->excess_count++;
    }
}

static void walk(struct orphan_check *orphan_check, int shard) {
    struct err e;
    if (!blobs_walk(orphan_check->batch->library->blobs, shard, visit, orphan_check, &e))
        orphan_check->unlisted = e;
}

void check_orphans_on_disk(struct batch *batch) {
    struct orphan_check *orphan_check = batch->orphan_check;
    if (covers_the_rest(batch)) walk(orphan_check, BLOB_SHARD_REST);
    for (int64_t shard = batch->cursor.shard; shard < orphan_check->end_shard; shard++) {
        walk(orphan_check, (int)shard);
    }
}

enum verdict { IS_KNOWN, IS_LATE_OUTPUT, IS_UNKNOWN };

/* A job announces its files with tombstones before it writes them, so those are no strays. */
static bool judge(struct db *db, struct batch *batch, const char *key, enum verdict *verdict,
                  struct err *e) {
    bool is_referenced = false;
    bool has_tombstone = false;
    bool is_late = false;
    if (!files_is_referenced(db, key, &is_referenced, e) ||
        !tombstones_has(db, key, &has_tombstone, e) || !tombstones_had(db, key, &is_late, e)) {
        return false;
    }
    *verdict = is_late ? IS_LATE_OUTPUT : IS_UNKNOWN;
    if (is_referenced || has_tombstone || blob_size(batch->library->blobs, key) < 0)
        *verdict = IS_KNOWN;
    return true;
}

/* Many originals that no row knows mean that the database is at fault, and not the files. */
static bool hold_if_database_is_old(struct db *db, struct batch *batch,
                                    const enum verdict *verdicts, struct err *e) {
    const struct orphan_check *orphan_check = batch->orphan_check;
    size_t count = 0;
    for (size_t i = 0; i < orphan_check->suspect_count; i++) {
        const char *key = orphan_check->suspects[i];
        count += verdicts[i] == IS_UNKNOWN && blob_holds_upload(key) && !blob_is_in_quarantine(key);
    }
    if (count < MANY_UNKNOWN_ORIGINALS || batch->kind == RECONCILE_ACCEPT_LOSS ||
        !reconcile_may_repair(batch))
        return true;
    reconcile_hold(batch, LOSS_OF_DATABASE);
    return mass_loss_of_database(db, batch->library, e);
}

static bool clear_away(struct db *db, struct batch *batch, const char *key, enum verdict verdict,
                       struct err *e) {
    bool repairs = reconcile_may_repair(batch);
    if (verdict == IS_KNOWN) return true;
    if (verdict == IS_LATE_OUTPUT) return !repairs || tombstones_insert(db, key, NULL, e);
    if (batch->is_held)
        return reconcile_note(batch, "unknown_file", key, false, "left where it is");
    if (blob_is_draft(key)) {
        return (!repairs || tombstones_insert(db, key, NULL, e)) &&
               reconcile_note(batch, "unfinished_file", key, repairs,
                              repairs ? "removed" : "`fsck --repair` removes it");
    }
    return (!repairs || (tombstones_insert_orphan(db, key, e) &&
                         audit_add(db, "file.set_aside", text_repair(batch->arena, key, 300),
                                   "no record knows this file; it goes to lost+found", e))) &&
           reconcile_note(batch, "unknown_file", key, repairs,
                          repairs ? "moved to lost+found"
                                  : "`fsck --repair` moves it to lost+found");
}

bool check_orphans_write(struct db *db, struct batch *batch, struct err *e) {
    const struct orphan_check *orphan_check = batch->orphan_check;
    enum verdict verdicts[SUSPECTS_MAX] = {0};
    for (size_t i = 0; i < orphan_check->suspect_count; i++) {
        if (!judge(db, batch, orphan_check->suspects[i], &verdicts[i], e)) return false;
    }
    if (!hold_if_database_is_old(db, batch, verdicts, e)) return false;

    bool has_found_any = false;
    for (size_t i = 0; i < orphan_check->suspect_count; i++) {
        has_found_any |= verdicts[i] == IS_UNKNOWN;
        if (!clear_away(db, batch, orphan_check->suspects[i], verdicts[i], e)) return false;
    }
    bool has_more = has_found_any && orphan_check->excess_count > 0;
    if (has_more && reconcile_may_repair(batch)) { /* the same slice again, which is then counted */
        batch->next.shard = batch->cursor.shard;
        batch->files_seen = 0;
        batch->has_more_due = true;
        return true;
    }
    if (has_more) {
        reconcile_note(batch, "unknown_file",
                       arena_printf(batch->arena, "and up to %zu more", orphan_check->excess_count),
                       false, "`fsck --repair` moves them to lost+found");
    }
    return orphan_check->unlisted.code == ERR_NONE ||
           reconcile_note(batch, "folder_unreadable", orphan_check->unlisted.text, false,
                          "check the disk and the folder's permissions");
}
