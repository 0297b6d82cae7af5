/* The part of a pass that holds a slice of the files against the rows. */
#include <stdlib.h>
#include <string.h>

#include "app/pass.h"
#include "store/audit.h"
#include "store/files.h"
#include "store/tombstones.h"

#define KEYS_WANTED 2000 /* whole shards are taken until there are this many */
#define SUSPECTS_MAX 200

struct strays {
    struct pass *pass;
    struct key_list known;
    int64_t end_shard;
    const char *suspects[SUSPECTS_MAX];
    size_t suspect_count;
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
    if (!is_known && strays->suspect_count < SUSPECTS_MAX) {
        strays->suspects[strays->suspect_count++] = arena_text(strays->pass->arena, key);
    }
}

bool strays_check(struct pass *pass, struct err *e) {
    struct strays *strays = pass->strays;
    struct blobs *blobs = pass->library->blobs;
    bool ok = !covers_the_rest(pass) || blobs_walk(blobs, BLOB_SHARD_REST, visit, strays, e);
    for (int64_t shard = pass->cursor.shard; ok && shard < strays->end_shard; shard++) {
        ok = blobs_walk(blobs, (int)shard, visit, strays, e);
    }
    return ok;
}

/* A job announces its files with tombstones before it writes them, so those are no strays. */
static bool judge(struct db *db, struct pass *pass, const char *key, bool *is_moved,
                  struct err *e) {
    bool is_referenced = false;
    bool is_buried = false;
    if (!files_is_referenced(db, key, &is_referenced, e) ||
        !tombstones_has(db, key, &is_buried, e)) {
        return false;
    }
    if (is_referenced || is_buried || blob_size(pass->library->blobs, key) < 0) return true;
    if (!pass_may_mend(pass)) {
        return pass_note(pass, "unknown_file", key, false,
                         "`fsck --repair` moves it to lost+found");
    }
    *is_moved = true;
    if (blob_is_draft(key)) {
        return tombstones_insert(db, key, NULL, e) &&
               pass_note(pass, "unfinished_file", key, true, "removed");
    }
    return tombstones_insert_stray(db, key, e) &&
           audit_add(db, "file.set_aside", text_repair(pass->arena, key, 300),
                     "no record knows this file; it goes to lost+found", e) &&
           pass_note(pass, "unknown_file", key, true, "moved to lost+found");
}

bool strays_write(struct db *db, struct pass *pass, struct err *e) {
    const struct strays *strays = pass->strays;
    bool has_moved_any = false;
    for (size_t i = 0; i < strays->suspect_count; i++) {
        if (!judge(db, pass, strays->suspects[i], &has_moved_any, e)) return false;
    }
    if (has_moved_any && strays->suspect_count == SUSPECTS_MAX) {
        pass->next.shard = pass->cursor.shard; /* there may be more in the same slice */
        pass->has_more_due = true;
    }
    return true;
}
