#include "cmd/backup/prune.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buffer.h"
#include "blob/blobs.h"

/* Needed files are known by the first eight bytes of their hash, to save memory. A collision would
 * at worst keep a file too long. */
static uint64_t prefix_of(const char *sha256) {
    char digits[17];
    TEXT_COPY(digits, sha256);
    return strtoull(digits, NULL, 16);
}

static int compare_prefixes(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void add_files(const struct copy_contents *contents, struct buffer *needed) {
    for (size_t i = 0; i < contents->count; i++) {
        uint64_t prefix = prefix_of(contents->files[i].blob.sha256);
        buffer_add(needed, &prefix, sizeof prefix);
    }
}

/* Snapshots share most of their files, so the list is kept free of repeats as it grows. */
static void sort_without_repeats(struct buffer *needed) {
    uint64_t *prefixes = (uint64_t *)needed->bytes;
    size_t count = needed->size / sizeof *prefixes;
    size_t unique = 0;
    if (count > 0) qsort(prefixes, count, sizeof *prefixes, compare_prefixes);
    for (size_t i = 0; i < count; i++) {
        if (unique == 0 || prefixes[i] != prefixes[unique - 1]) prefixes[unique++] = prefixes[i];
    }
    needed->size = unique * sizeof *prefixes;
}

static bool add_needed(const char *repo, const char *name, struct buffer *needed, struct err *e) {
    struct arena arena = {0};
    struct snapshot s;
    struct copy_contents contents;
    bool ok = snapshot_load(&arena, repo, name, &s, e) && snapshot_read(&arena, &s, &contents, e);
    if (ok) add_files(&contents, needed);
    sort_without_repeats(needed);
    arena_release(&arena);
    return ok;
}

static bool is_needed(const struct buffer *needed, const char *name) {
    if (!text_is_hex(name, SHA256_DIGITS)) return !text_equal(name, FILE_DRAFT_NAME);
    uint64_t prefix = prefix_of(name);
    return needed->size > 0 && bsearch(&prefix, needed->bytes, needed->size / sizeof prefix,
                                       sizeof prefix, compare_prefixes);
}

static bool remove_unneeded_in_shard(const char *repo, int shard, const struct buffer *needed,
                                     struct err *e) {
    struct arena arena = {0};
    const char *folder = arena_printf(&arena, "%s/files/%02x", repo, shard);
    const char **names = NULL;
    bool ok = folder_list(folder, &arena, &names, e) || errno == ENOENT;
    for (; ok && *names; names++) {
        const char *path = arena_printf(&arena, "%s/%s", folder, *names);
        ok = is_needed(needed, *names) || unlink(path) == 0 ||
             fail_errno(e, "cannot remove %s", path);
    }
    arena_release(&arena);
    return ok;
}

static bool remove_unneeded(const char *repo, const struct buffer *needed, struct err *e) {
    bool ok = true;
    for (int shard = 0; ok && shard < BLOB_SHARDS; shard++) {
        ok = remove_unneeded_in_shard(repo, shard, needed, e);
    }
    return ok;
}

/* The policy applies only to the snapshots from which the library descends. Any other may hold
 * photos that the library has never had, and stays until a person deletes it. */
static bool *choose_kept(struct arena *a, const char *repo, const struct snapshot_names *names,
                         const struct retention *policy, const struct lineage *library,
                         const char **ahead) {
    bool *keeps = ARENA_ARRAY(a, bool, names->count);
    bool *chosen = ARENA_ARRAY(a, bool, names->count);
    size_t *positions = ARENA_ARRAY(a, size_t, names->count);
    int64_t *times_ms = ARENA_ARRAY(a, int64_t, names->count);
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        struct lineage lineage;
        keeps[i] = true;
        if (!copy_read_lineage(repo_database(a, repo, name), a, &lineage, &(struct err){0}))
            continue; /* reading its list of files will report the damage */
        if (!lineage_descends_from(library, &lineage)) {
            *ahead++ = name;
        } else if (snapshot_time(name, &times_ms[count])) {
            positions[count++] = i;
        }
    }
    retention_choose(policy, times_ms, count, chosen);
    for (size_t i = 0; i < count; i++) keeps[positions[i]] = chosen[i];
    return keeps;
}

bool prune_snapshots(struct arena *a, const char *repo, const struct retention *policy,
                     const struct lineage *library, struct prune_result *result, struct err *e) {
    struct snapshot_names names;
    if (!repo_list(a, repo, &names, e)) return false;
    *result = (struct prune_result){names.count, 0, ARENA_ARRAY(a, const char *, names.count + 1)};
    const bool *keeps = choose_kept(a, repo, &names, policy, library, result->ahead);

    struct buffer needed = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        if (keeps[i]) ok = add_needed(repo, names.items[i], &needed, e);
    }
    for (size_t i = 0; ok && i < names.count; i++) {
        if (keeps[i]) continue;
        ok = snapshot_remove(a, repo, names.items[i], e);
        result->removed += ok;
        result->kept -= ok;
    }
    ok = ok && remove_unneeded(repo, &needed, e);
    buffer_release(&needed);
    return ok;
}

bool prune_files(const char *repo, const struct copy_contents *next, struct err *e) {
    struct arena arena = {0};
    struct buffer needed = {0};
    struct snapshot_names names;
    add_files(next, &needed);
    sort_without_repeats(&needed);
    bool ok = repo_list(&arena, repo, &names, e);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = add_needed(repo, names.items[i], &needed, e);
    ok = ok && remove_unneeded(repo, &needed, e);
    buffer_release(&needed);
    arena_release(&arena);
    return ok;
}
