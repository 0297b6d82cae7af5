/* The checks of `doctor` on the data folder and the disk that holds it. */
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <linux/magic.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "app/maintenance/health.h"
#include "base/disk.h"
#include "base/text.h"
#include "cmd/cli/config.h"
#include "cmd/doctor/doctor.h"
#include "store/db/upgrade_snapshot.h"

#define FEW_INODES 10000

/* What is wrong with the data folder's top entries, which are what a careless `sudo` or a mount
 * changes. The files below them are left to `fsck`. */
struct entries {
    const char *foreign;   /* one that the owner does not own, or cannot read and write */
    const char *elsewhere; /* one on another file system */
    int64_t snapshot_bytes;
};

static struct entries look_inside(struct doctor *d) {
    struct entries found = {0};
    struct stat top;
    struct stat info;
    DIR *folder = fstat(d->folder_fd, &top) == 0 ? opendir(d->settings->data) : NULL;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (text_equal(name, "..") || fstatat(d->folder_fd, name, &info, 0) != 0) continue;
        mode_t needed = S_ISDIR(info.st_mode) ? S_IRWXU : S_IRUSR | S_IWUSR;
        if (info.st_uid != top.st_uid || (info.st_mode & needed) != needed) {
            found.foreign = arena_text(d->arena, name);
        }
        if (S_ISDIR(info.st_mode) && info.st_dev != top.st_dev) {
            found.elsewhere = arena_text(d->arena, name);
        }
        if (fnmatch(UPGRADE_SNAPSHOT_PATTERN, name, 0) == 0) found.snapshot_bytes += info.st_size;
    }
    if (folder) closedir(folder);
    return found;
}

static void check_secrets(struct doctor *d) {
    const struct settings *s = d->settings;
    const char *file = config_file(d->cli);
    struct stat info;
    if (!(s->cdn_secret || s->oidc_client_secret || s->alert_url || s->redis_url) || !file) return;
    if (stat(file, &info) != 0 || !S_ISREG(info.st_mode) || !(info.st_mode & S_IROTH)) return;
    doctor_warn(d, SAY(d, "Every account can read %s, which may hold secrets.", file),
                SAY(d, "Give it the server's group, and run `chmod 640 '%s'`.", file));
}

void check_permissions(struct doctor *d) {
    const char *data = d->settings->data;
    struct stat info = {0};
    fstat(d->folder_fd, &info);
    const struct passwd *account = getpwuid(info.st_uid);
    const char *owner = account ? SAY(d, "%s", account->pw_name) : SAY(d, "%u", info.st_uid);
    const char *foreign = look_inside(d).foreign;
    /* A new library makes its folder private. */
    bool is_open = d->has_library && (info.st_mode & (S_IRWXG | S_IRWXO));

    if (is_open) {
        doctor_fault(d,
                     SAY(d, "The data folder has mode %o, so other accounts may see the photos.",
                         info.st_mode & ALLPERMS),
                     SAY(d, "Run `chmod 700 '%s'`.", data));
    }
    if (foreign) {
        doctor_fault(
            d, SAY(d, "%s does not own %s/%s, or cannot change it.", owner, data, foreign),
            SAY(d, "As root, run `chown -R %s '%s' && chmod -R u+rwX '%s'`.", owner, data, data));
    }
    if (info.st_uid == 0) {
        doctor_warn(d, "The library is root's, so only a server that runs as root can open it.",
                    SAY(d, "Give it to the server's account: `chown -R sleetgarden: '%s'`.", data));
    } else if (!is_open && !foreign) {
        doctor_pass(d, SAY(d, "The data folder %s %s.",
                           d->has_library ? "is private to" : "belongs to", owner));
    }
    check_secrets(d);
}

void check_disk(struct doctor *d) {
    int64_t free_bytes = disk_space_of(d->folder_fd).free_bytes;
    int64_t floor_bytes = d->settings->min_free_bytes;
    int64_t snapshot_bytes = look_inside(d).snapshot_bytes;
    const char *finding = SAY(d, "%s is free, and uploads stop at %s (min_free).",
                              text_of_size(free_bytes).text, text_of_size(floor_bytes).text);
    if (snapshot_bytes > 0) {
        finding = SAY(d, "%s Snapshots from upgrades (" UPGRADE_SNAPSHOT_PATTERN ") take %s.",
                      finding, text_of_size(snapshot_bytes).text);
    }
    const char *fix = "Empty the trash, free other space, or move the library to a larger disk.";
    if (free_bytes <= floor_bytes) {
        doctor_fault(d, finding, fix);
    } else if (disk_is_low(free_bytes, d->settings)) {
        doctor_warn(d, finding, fix);
    } else {
        doctor_pass(d, free_bytes == INT64_MAX ? "The disk does not say how full it is." : finding);
    }

    struct statvfs info;
    if (fstatvfs(d->folder_fd, &info) == 0 && info.f_files > 0 && info.f_favail < FEW_INODES) {
        doctor_warn(d,
                    SAY(d, "The disk has inodes for only %llu more files; a photo takes four.",
                        (unsigned long long)info.f_favail),
                    "Move the library to a file system with more inodes.");
    }
}

#define ON_A_NETWORK "is on a network, where the database's locks and log are not safe"
#define IN_MEMORY "is in memory, and is lost at the next boot"
#define WITHOUT_LINKS "has no hard links and no owners"

static const struct file_system {
    uint32_t magic;
    bool is_fault;
    const char *name;
    const char *flaw;
} flawed[] = {
    {NFS_SUPER_MAGIC, true, "NFS", ON_A_NETWORK},
    {CIFS_SUPER_MAGIC, true, "CIFS", ON_A_NETWORK},
    {SMB2_SUPER_MAGIC, true, "SMB", ON_A_NETWORK},
    {V9FS_MAGIC, true, "9p", ON_A_NETWORK},
    {MSDOS_SUPER_MAGIC, true, "FAT", WITHOUT_LINKS},
    {EXFAT_SUPER_MAGIC, true, "exFAT", WITHOUT_LINKS},
    {TMPFS_MAGIC, false, "tmpfs", IN_MEMORY},
    {RAMFS_MAGIC, false, "ramfs", IN_MEMORY},
    {FUSE_SUPER_MAGIC, false, "FUSE", "may not keep locks and syncs"},
    {OVERLAYFS_SUPER_MAGIC, false, "overlayfs", "may be a container's, and go when that does"},
};

void check_file_system(struct doctor *d) {
    struct statfs info = {0};
    fstatfs(d->folder_fd, &info);
    const char *elsewhere = look_inside(d).elsewhere;
    const struct file_system *kind = flawed;
    while (kind < flawed + COUNT(flawed) && kind->magic != (uint32_t)info.f_type) kind++;

    if (info.f_flags & ST_RDONLY) {
        doctor_fault(d, "The file system is mounted read-only.",
                     "Look for disk errors in `dmesg`, and mount it for writing.");
    } else if (elsewhere) {
        doctor_fault(d, SAY(d, "%s/ is on another file system than the data folder.", elsewhere),
                     "Keep the whole data folder on one: files move between its parts by links.");
    } else if (kind < flawed + COUNT(flawed)) {
        (kind->is_fault ? doctor_fault : doctor_warn)(
            d, SAY(d, "The file system (%s) %s.", kind->name, kind->flaw),
            "Move the library to a local disk with ext4, XFS, Btrfs or ZFS.");
    } else {
        doctor_pass(d, "One writable file system, of no kind that is known to be unsafe.");
    }
}
