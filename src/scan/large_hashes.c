#include "scan/large_hashes.h"

#include <clamav.h>
#include <dirent.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

#define ANY_SIZE (-1)

/* Set in the parent while it loads, and inherited by each child. */
static struct hash_kind {
    const char *name;
    size_t bytes;
    bool is_used;
} kinds[HASH_KINDS] = {{"md5", 16, false}, {"sha1", 20, false}, {"sha256", 32, false}};

static void format_label(char *label, size_t capacity, const char *hex, int64_t size) {
    snprintf(label, capacity, "Sleetgarden hashed %.64s:%lld", hex, (long long)size);
}

/* libclamav has already accepted the line, so whatever does not parse is a comment. */
static bool translate_line(char *line, int64_t min_bytes, FILE *out) {
    char *rest = text_trim(line);
    const char *hex = text_lower(strsep(&rest, ":"));
    const char *size_text = strsep(&rest, ":");
    if (!rest) return true;
    int64_t size = text_equal(size_text, "*") ? ANY_SIZE : strtoll(size_text, NULL, 10);
    if (size != ANY_SIZE && size <= min_bytes) return true;

    for (struct hash_kind *kind = kinds; kind < kinds + HASH_KINDS; kind++) {
        if (!text_is_hex(hex, 2 * kind->bytes)) continue;
        kind->is_used = true;
        char label[128];
        unsigned char digest[32];
        char digest_hex[2 * sizeof digest + 1];
        format_label(label, sizeof label, hex, size);
        if (!cl_hash_data("sha256", label, strlen(label), digest, NULL)) return false;
        text_to_hex(digest_hex, digest, sizeof digest);
        return fprintf(out, "%s:%zu:%s\n", digest_hex, strlen(label), rest) > 0;
    }
    return true;
}

static bool translate_file(const char *path, int64_t min_bytes, FILE *out, struct err *e) {
    FILE *file = fopen(path, "re");
    if (!file) return fail_errno(e, "cannot read %s", path);
    char *line = NULL;
    size_t capacity = 0;
    bool ok = true;
    while (ok && getline(&line, &capacity, file) >= 0) ok = translate_line(line, min_bytes, out);
    if (!ok || !feof(file)) ok = fail_errno(e, "cannot copy from %s to the temp folder", path);
    free(line);
    fclose(file);
    return ok;
}

bool large_hashes_translate(const char *dir, int64_t min_bytes, FILE *out, struct err *e) {
    DIR *listing = opendir(dir);
    if (!listing) return fail_errno(e, "cannot list %s, of signature_dirs", dir);
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        if (fnmatch("*.h[ds]b", entry->d_name, FNM_CASEFOLD) != 0) continue;
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", dir, entry->d_name);
        ok = translate_file(path, min_bytes, out, e);
    }
    closedir(listing);
    return ok;
}

static bool hash_file(int fd, int64_t size, void *const *states) {
    static char block[256 * 1024];
    for (int64_t offset = 0; offset < size;) {
        ssize_t got = pread(fd, block, sizeof block, offset);
        if (got <= 0) return false;
        for (size_t i = 0; i < HASH_KINDS; i++) {
            if (states[i] && cl_update_hash(states[i], block, (size_t)got) != 0) return false;
        }
        offset += got;
    }
    return true;
}

bool large_hashes_label(int fd, int64_t size, struct hash_labels *labels) {
    void *states[HASH_KINDS] = {0};
    bool ok = true;
    bool is_needed = false;
    for (size_t i = 0; i < HASH_KINDS; i++) {
        if (!kinds[i].is_used) continue;
        states[i] = cl_hash_init(kinds[i].name);
        ok &= states[i] != NULL;
        is_needed = true;
    }
    if (ok && is_needed) ok = hash_file(fd, size, states);

    labels->count = 0;
    for (size_t i = 0; i < HASH_KINDS; i++) {
        if (!states[i]) continue;
        unsigned char digest[32] = {0};
        char hex[2 * sizeof digest + 1];
        ok &= cl_finish_hash(states[i], digest) == 0; /* which also frees the state */
        text_to_hex(hex, digest, kinds[i].bytes);
        format_label(labels->texts[labels->count++], sizeof *labels->texts, hex, size);
        format_label(labels->texts[labels->count++], sizeof *labels->texts, hex, ANY_SIZE);
    }
    return ok;
}
