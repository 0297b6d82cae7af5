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

struct strays {
    struct pass *pass;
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
static bool covers_the_rest(const struct pass *pass) {
    return pass->cursor.shard == 0 || pass->kind == PASS_ROUTINE;
}

bool strays_read(struct db *db, struct pass *pass, struct err *e) {
    struct strays *strays = pass->strays = ARENA_NEW(pass->arena, struct strays);
    strays->pass = pass;
    strays->end_shard = pass->cursor.shard;
    while (strays->end_shard != PASS_END && strays->end_shard < BLOB_SHARDS &&
           strays->known.count < KEYS_WANTED) {
        if (!files_list_shard(db, (int)strays->end_shard++, &strays->known, e)) return false;
    }
    if (covers_the_rest(pass) && !files_list_quarantine(db, &strays->known, e)) return false;
    if (!files_list_strays(db, &strays->known, e)) return false;
    if (strays->known.count > 0) {
        qsort(strays->known.keys, strays->known.count, sizeof(const char *), compare_keys);
    }
    pass->next.shard = strays->end_shard == BLOB_SHARDS ? PASS_END : strays->end_shard;
    return true;
}

static void visit(void *context, const char *key) {
    struct strays *strays = context;
    const struct key_list *known = &strays->known;
    strays->pass->files_seen++;
    bool is_known =
        known->count > 0 && bsearch(&key, known->keys, known->count, sizeof key, compare_keys);
    if (is_known) return;
    if (strays->suspect_count < SUSPECTS_MAX) {
        strays->suspects[strays->suspect_count++] = arena_text(strays->pass->arena, key);
    } else {
        strays->excess_count++;
    }
}

static void walk(struct strays *strays, int shard) {
    struct err e;
    if (!blobs_walk(strays->pass->library->blobs, shard, visit, strays, &e)) strays->unlisted = e;
}

void strays_check(struct pass *pass) {
    struct strays *strays = pass->strays;
    if (covers_the_rest(pass)) walk(strays, BLOB_SHARD_REST);
    for (int64_t shard = pass->cursor.shard; shard < strays->end_shard; shard++) {
        walk(strays, (int)shard);
    }
}

enum verdict { IS_KNOWN, IS_LATE_OUTPUT, IS_UNKNOWN };

/* A job announces its files with tombstones before it writes them, so those are no strays. */
static bool judge(struct db *db, struct pass *pass, const char *key, enum verdict *verdict,
                  struct err *e) {
    bool is_referenced = false;
    bool is_buried = false;
    bool is_late = false;
    if (!files_is_referenced(db, key, &is_referenced, e) ||
        !tombstones_has(db, key, &is_buried, e) || !tombstones_had(db, key, &is_late, e)) {
        return false;
    }
    *verdict = is_late ? IS_LATE_OUTPUT : IS_UNKNOWN;
    if (is_referenced || is_buried || blob_size(pass->library->blobs, key) < 0) *verdict = IS_KNOWN;
    return true;
}

/* Many originals that no row knows mean that the database is at fault, and not the files. */
static bool hold_if_database_is_old(struct db *db, struct pass *pass, const enum verdict *verdicts,
                                    struct err *e) {
    const struct strays *strays = pass->strays;
    size_t count = 0;
    for (size_t i = 0; i < strays->suspect_count; i++) {
        const char *key = strays->suspects[i];
        count += verdicts[i] == IS_UNKNOWN && blob_holds_upload(key) && !blob_is_in_quarantine(key);
    }
    if (count < MANY_UNKNOWN_ORIGINALS || pass->kind == PASS_ACCEPT_LOSS || !pass_may_mend(pass))
        return true;
    pass_hold(pass, LOSS_OF_DATABASE);
    return mass_loss_of_database(db, pass->library, e);
}

static bool clear_away(struct db *db, struct pass *pass, const char *key, enum verdict verdict,
                       struct err *e) {
    bool mends = pass_may_mend(pass);
    if (verdict == IS_KNOWN) return true;
    if (verdict == IS_LATE_OUTPUT) return !mends || tombstones_insert(db, key, NULL, e);
    if (pass->is_held) return pass_note(pass, "unknown_file", key, false, "left where it is");
    if (blob_is_draft(key)) {
        return (!mends || tombstones_insert(db, key, NULL, e)) &&
               pass_note(pass, "unfinished_file", key, mends,
                         mends ? "removed" : "`fsck --repair` removes it");
    }
    return (!mends || (tombstones_insert_stray(db, key, e) &&
                       audit_add(db, "file.set_aside", text_repair(pass->arena, key, 300),
                                 "no record knows this file; it goes to lost+found", e))) &&
           pass_note(pass, "unknown_file", key, mends,
                     mends ? "moved to lost+found" : "`fsck --repair` moves it to lost+found");
}

bool strays_write(struct db *db, struct pass *pass, struct err *e) {
    const struct strays *strays = pass->strays;
    enum verdict verdicts[SUSPECTS_MAX] = {0};
    for (size_t i = 0; i < strays->suspect_count; i++) {
        if (!judge(db, pass, strays->suspects[i], &verdicts[i], e)) return false;
    }
    if (!hold_if_database_is_old(db, pass, verdicts, e)) return false;

    bool has_found_any = false;
    for (size_t i = 0; i < strays->suspect_count; i++) {
        has_found_any |= verdicts[i] == IS_UNKNOWN;
        if (!clear_away(db, pass, strays->suspects[i], verdicts[i], e)) return false;
    }
    bool has_more = has_found_any && strays->excess_count > 0;
    if (has_more && pass_may_mend(pass)) { /* the same slice again, which is then counted */
        pass->next.shard = pass->cursor.shard;
        pass->files_seen = 0;
        pass->has_more_due = true;
        return true;
    }
    if (has_more) {
        pass_note(pass, "unknown_file",
                  arena_printf(pass->arena, "and up to %zu more", strays->excess_count), false,
                  "`fsck --repair` moves them to lost+found");
    }
    return strays->unlisted.code == ERR_NONE ||
           pass_note(pass, "folder_unreadable", strays->unlisted.text, false,
                     "check the disk and the folder's permissions");
}
