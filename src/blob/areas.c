/* Checks that originals/ and quarantine/ are still the folders that hold the library's files, and
 * have not been unmounted or replaced. blobs.h explains these "areas". */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/failpoint.h"
#include "base/text.h"
#include "blob/folder.h"

static uint64_t mix(uint64_t hash, uint64_t value) {
    return (hash ^ value) * 0x9e3779b97f4a7c15ULL + 1;
}

/* Hashes a path's device and inode, and optionally its change time. Returns 0 if there is no such
 * path. */
static uint64_t fingerprint(struct blobs *blobs, const char *path, bool includes_changes) {
    struct stat info;
    if (fstatat(blobs->fd, path, &info, 0) != 0) return 0;
    uint64_t hash = mix(mix(0, info.st_dev), info.st_ino);
    if (!includes_changes) return hash;
    return mix(mix(hash, (uint64_t)info.st_ctim.tv_sec), (uint64_t)info.st_ctim.tv_nsec);
}

uint64_t blob_fingerprint(struct blobs *blobs, const char *key) {
    return fingerprint(blobs, key, true);
}

uint64_t blobs_identify_areas(struct blobs *blobs) {
    uint64_t originals = fingerprint(blobs, "originals/", false);
    uint64_t quarantine = fingerprint(blobs, "quarantine/", false);
    return originals && quarantine ? mix(originals, quarantine) : 0;
}

bool blob_folder_exists(struct blobs *blobs, const char *key) {
    char folder[KEY_CAPACITY];
    TEXT_COPY(folder, key);
    char *slash = strrchr(folder, '/');
    if (slash) slash[1] = '\0';
    return fingerprint(blobs, folder, false) != 0;
}

bool blobs_make_areas(struct blobs *blobs, struct err *e) {
    static const char *const areas[] = {"quarantine", "originals", "thumbs", "lost+found"};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT(areas); i++) {
        ok = mkdirat(blobs->fd, areas[i], 0700) == 0 || errno == EEXIST;
    }
    return (ok && !FAULT("blob.layout") && fsync(blobs->fd) == 0) ||
           fail_errno(e, "cannot make the library's folders");
}

void blobs_trust_areas(struct blobs *blobs, uint64_t identity) {
    blobs->trusted_areas = identity;
}

bool blobs_check_areas(struct blobs *blobs, struct err *e) {
    uint64_t trusted = blobs->trusted_areas;
    return (trusted && trusted == blobs_identify_areas(blobs)) ||
           fail(e, ERR_PAUSED,
                "The library is paused, because its stored files do not match its records. Try "
                "again later; an admin can see why with `sleetgarden status`.");
}
