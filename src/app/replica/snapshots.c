#include "app/replica/snapshots.h"

#include <fnmatch.h>
#include <jansson.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/failpoint.h"

#define MANIFEST "manifest"
#define DATABASE "database"
#define ORIGINALS "originals"
#define MANIFEST_MAX_BYTES (16 * KIB)
#define NAME_CHARACTERS "0123456789abcdef-TZ"
#define LISTINGS_MAX 6
#define READ_BYTES (256 * KIB)

static const char *key_in(struct arena *a, const char *name, const char *part) {
    return arena_printf(a, BUCKET_SNAPSHOTS "%s/%s", name, part);
}

struct found_names {
    struct arena *arena;
    struct buffer pointers;
};

/* A name becomes a path in `restore`, so anything odd is passed over. */
static bool add_name(void *context, const char *key, UNUSED int64_t size_bytes) {
    struct found_names *found = context;
    if (fnmatch(BUCKET_SNAPSHOTS "[0-9]*-*T*Z-*/" MANIFEST, key, FNM_PATHNAME) != 0) return true;
    const char *start = text_after(key, BUCKET_SNAPSHOTS);
    size_t length = strspn(start, NAME_CHARACTERS);
    if (start[length] != '/') return true;
    const char *name = arena_copy(found->arena, start, length);
    buffer_add(&found->pointers, (const void *)&name, sizeof name);
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool list_once(struct bucket *b, struct arena *a, struct bucket_snapshots *list,
                      struct err *e) {
    struct found_names found = {.arena = a};
    bool ok = s3_list(b->s3, BUCKET_SNAPSHOTS, add_name, &found, e);
    list->count = found.pointers.size / sizeof *list->names;
    list->names = (const char **)arena_copy(a, found.pointers.bytes, found.pointers.size);
    qsort((void *)list->names, list->count, sizeof *list->names, compare_names);
    buffer_release(&found.pointers);
    return ok;
}

static bool are_equal(const struct bucket_snapshots *a, const struct bucket_snapshots *b) {
    bool is_equal = a->count == b->count;
    for (size_t i = 0; is_equal && i < a->count; i++)
        is_equal = text_equal(a->names[i], b->names[i]);
    return is_equal;
}

/* A listing has no checksum, so it is read until two readings agree. One that hid a snapshot would
 * have an older one restored, or let pruning overlook what that snapshot needs. */
bool bucket_snapshots_list(struct bucket *b, struct arena *a, struct bucket_snapshots *list,
                           struct err *e) {
    if (!list_once(b, a, list, e)) return false;
    for (int readings = 1; readings < LISTINGS_MAX; readings++) {
        struct bucket_snapshots earlier = *list;
        if (!list_once(b, a, list, e)) return false;
        if (are_equal(&earlier, list)) return true;
    }
    return fail(e, ERR_RECEIVER, "the store lists other snapshots each time");
}

const char *bucket_snapshot_name(struct arena *a, const struct bucket_snapshots *earlier,
                                 int64_t now_ms) {
    long long last = earlier->count ? strtol(earlier->names[earlier->count - 1], NULL, 10) : 0;
    struct time_text now = clock_rfc3339(now_ms);
    return arena_printf(a, "%06lld-%.13s%.2s%.2sZ-%08x", SMALLER(last, INT32_MAX) + 1, now.text,
                        now.text + 14, now.text + 17, randombytes_random());
}

static bool read_file(void *context, void *bytes, size_t *size, struct err *e) {
    ssize_t count = read(*(int *)context, bytes, *size);
    *size = (size_t)LARGER(count, 0);
    return count >= 0 || fail_errno(e, "cannot read the copy of the database");
}

static bool measure_file(struct arena *a, int fd, struct blob *file, struct err *e) {
    struct digest *digest = digest_open(DIGEST_SHA256);
    char *bytes = arena_new(a, READ_BYTES);
    ssize_t count = 0;
    while ((count = pread(fd, bytes, READ_BYTES, file->size_bytes)) > 0) {
        digest_add(digest, bytes, (size_t)count);
        file->size_bytes += count;
    }
    bool ok = count == 0 || fail_errno(e, "cannot read the copy of the database");
    file->sha256 = arena_text(a, digest_result(digest).hex);
    digest_close(digest);
    return ok;
}

static bool put_parts(struct bucket *b, struct arena *a, const char *name, int fd,
                      const struct buffer *needed, struct err *e) {
    struct blob database = {.key = key_in(a, name, DATABASE)};
    if (!measure_file(a, fd, &database, e)) return false;
    const char *list = needed->size ? needed->bytes : "";
    const char *manifest = arena_printf(a,
                                        "{\"databaseBytes\": %lld, \"databaseSha256\": \"%s\", "
                                        "\"originalsBytes\": %zu, \"originalsSha256\": \"%s\"}\n",
                                        (long long)database.size_bytes, database.sha256,
                                        needed->size, sha256_of(list, needed->size).hex);
    return bucket_put(b, database, (struct source){read_file, &fd, database.size_bytes}, e) &&
           bucket_put_bytes(b, key_in(a, name, ORIGINALS), list, needed->size, e) &&
           SYS("replica.manifest", 0, e) &&
           bucket_put_bytes(b, key_in(a, name, MANIFEST), manifest, strlen(manifest), e);
}

bool bucket_snapshot_put(struct bucket *b, const char *name, int database_fd,
                         const struct buffer *needed, struct err *e) {
    struct arena arena = {0};
    bool ok = put_parts(b, &arena, name, database_fd, needed, e);
    arena_release(&arena);
    return ok;
}

bool bucket_snapshot_exists(struct bucket *b, const char *name, bool *exists, struct err *e) {
    struct arena arena = {0};
    *exists = s3_size(b->s3, key_in(&arena, name, MANIFEST), &(int64_t){0}, e);
    arena_release(&arena);
    return allow_missing(*exists, e);
}

bool bucket_snapshot_delete(struct bucket *b, const char *name, struct err *e) {
    static const char *const parts[] = {MANIFEST, ORIGINALS, DATABASE};
    struct arena arena = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT(parts); i++) {
        ok = SYS("replica.delete_snapshot", 0, e) &&
             s3_delete(b->s3, key_in(&arena, name, parts[i]), e);
    }
    arena_release(&arena);
    return ok;
}

static bool read_part(struct arena *a, const json_t *manifest, const char *name, const char *part,
                      struct blob *object) {
    const json_t *size = json_object_get(manifest, arena_printf(a, "%sBytes", part));
    const json_t *hash = json_object_get(manifest, arena_printf(a, "%sSha256", part));
    *object = (struct blob){key_in(a, name, part), json_integer_value(size),
                            arena_text(a, json_string_value(hash))};
    return json_is_integer(size) && object->sha256;
}

bool bucket_snapshot_open(struct bucket *b, struct arena *a, const char *name,
                          struct bucket_manifest *manifest, struct err *e) {
    struct buffer text = {0};
    struct blob object = {key_in(a, name, MANIFEST), MANIFEST_MAX_BYTES, NULL};
    bool ok = bucket_get_bytes(b, object, &text, e);
    json_t *json = ok && text.size > 0 ? json_loadb(text.bytes, text.size, 0, NULL) : NULL;
    ok = ok && ((read_part(a, json, name, DATABASE, &manifest->database) &&
                 read_part(a, json, name, ORIGINALS, &manifest->originals)) ||
                fail(e, ERR_CHECKSUM, "its manifest is damaged"));
    json_decref(json);
    buffer_release(&text);
    return ok;
}

struct prefix {
    unsigned char bytes[NEEDED_PREFIX_BYTES];
};

static struct prefix prefix_of(const char *sha256) {
    struct prefix prefix = {0};
    sodium_hex2bin(prefix.bytes, sizeof prefix, sha256, 2 * sizeof prefix, NULL, NULL, NULL);
    return prefix;
}

void needed_add(struct buffer *needed, const char *sha256) {
    struct prefix prefix = prefix_of(sha256);
    buffer_add(needed, &prefix, sizeof prefix);
}

static int compare_prefixes(const void *a, const void *b) {
    return memcmp(a, b, NEEDED_PREFIX_BYTES);
}

bool needed_has(const struct buffer *needed, const char *sha256) {
    struct prefix prefix = prefix_of(sha256);
    return needed->size > 0 && bsearch(&prefix, needed->bytes, needed->size / sizeof prefix,
                                       sizeof prefix, compare_prefixes);
}
