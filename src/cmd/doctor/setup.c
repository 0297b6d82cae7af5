/* The checks of `doctor` that the settings fit the machine and each other. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/maintenance/health.h"
#include "base/clock.h"
#include "base/text.h"
#include "cmd/cli/file_utils.h"
#include "cmd/cli/machine.h"
#include "cmd/doctor/doctor.h"
#include "model/names/junk.h"
#include "workers/signature_files.h"

#define DATABASE_HEADER_BYTES 512
#define MAPPED_IPV4_BITS 96

/* Returns when a ClamAV database was built, which is the last field of its first line, or 0 if it
 * has no such line. */
static int64_t built_ms_of(const char *path) {
    char header[DATABASE_HEADER_BYTES + 1] = "";
    FILE *file = fopen(path, "re");
    bool has_header =
        file && fgets(header, sizeof header, file) && text_after(header, "ClamAV-VDB:");
    if (file) fclose(file);
    int64_t seconds = 0;
    return has_header && text_to_count(text_trim(strrchr(header, ':') + 1), &seconds)
               ? SMALLER(seconds, INT64_MAX / SECOND_MS) * SECOND_MS
               : 0;
}

static void check_age(struct doctor *d) {
    int64_t built_ms = 0;
    for (const char *const *folder = d->settings->signature_dirs.paths; *folder; folder++) {
        int64_t packed_ms = built_ms_of(SAY(d, "%s/daily.cvd", *folder));
        int64_t patched_ms = built_ms_of(SAY(d, "%s/daily.cld", *folder));
        built_ms = LARGER(built_ms, LARGER(packed_ms, patched_ms));
    }
    long long days = LARGER(clock_wall_ms() - built_ms, 0) / DAY_MS;
    const char *age =
        SAY(d, "The official signatures are %lld day%s old.", days, days == 1 ? "" : "s");
    if (built_ms == 0) {
        doctor_fault(d, "The daily database cannot be read, or is damaged.",
                     "Remove daily.cvd and daily.cld, and let freshclam fetch them again.");
    } else if (signatures_are_stale(built_ms)) {
        doctor_warn(d, age, "See why they are not renewed: `systemctl status clamav-freshclam`.");
    } else {
        doctor_pass(d, age);
    }
}

void check_signatures(struct doctor *d) {
    const char *fix = "Let freshclam download them. If it is not installed, run "
                      "`sudo apt install clamav-freshclam`.";
    for (const char *const *folder = d->settings->signature_dirs.paths; *folder; folder++) {
        if (access(*folder, R_OK | X_OK) == 0 || errno == ENOENT) continue;
        doctor_fault(d, SAY(d, "%s cannot be read: %s.", *folder, strerror(errno)),
                     SAY(d, "Run `sudo chmod -R a+rX '%s'`, or correct signature_dirs.", *folder));
    }
    if (official_signatures_are_installed(d->settings)) {
        check_age(d);
    } else if (d->settings->require_official_signatures) {
        doctor_fault(d, "The official signatures are required but missing, so photos wait.", fix);
    } else {
        doctor_warn(d, "The official signatures are missing, so real malware is not caught.", fix);
    }
}

void check_memory(struct doctor *d) {
    int64_t bytes = machine_memory_bytes();
    const char *sizes = SAY(d, "There is %s, and the official signatures take about %s",
                            text_of_size(bytes).text, text_of_size(OFFICIAL_SIGNATURES_BYTES).text);
    if (bytes + machine_swap_bytes() < OFFICIAL_SIGNATURES_BYTES + OTHERS_BYTES) {
        (official_signatures_are_installed(d->settings) ? doctor_fault : doctor_warn)(
            d, SAY(d, "%s: they do not fit beside the rest.", sizes),
            "Add memory or swap, to 2 GiB or more. Or set signature_dirs = none, and real malware "
            "is not caught.");
    } else if (bytes < 2 * OFFICIAL_SIGNATURES_BYTES + OTHERS_BYTES) {
        doctor_warn(d, SAY(d, "%s: freshclam's trial of an update may not fit beside them.", sizes),
                    "Put `TestDatabases no` in /etc/clamav/freshclam.conf.");
    } else {
        doctor_pass(d, SAY(d, "%s.", sizes));
    }
    if (d->settings->render_memory_bytes > bytes) {
        doctor_warn(d, "render_memory is more than the machine has.", "Set render_memory = auto.");
    }
}

static bool trusts_everyone(const struct networks *proxies) {
    for (const struct network *n = proxies->items; n < proxies->items + proxies->count; n++) {
        if (n->prefix_bits <= MAPPED_IPV4_BITS && network_contains(n, "0.0.0.0")) return true;
    }
    return false;
}

void check_proxy(struct doctor *d) {
    const struct settings *s = d->settings;
    bool is_https = text_after(s->public_url, "https://");
    bool has_proxy = s->trusted_proxies.count > 0;
    bool is_local = address_is_loopback(s->listen.host);
    if (!is_local && trusts_everyone(&s->trusted_proxies)) {
        doctor_fault(d,
                     "trusted_proxies trusts everyone, so anyone can forge an address and dodge "
                     "the limit on logins.",
                     "Set trusted_proxies to the proxy's own address.");
    } else if (is_https && !has_proxy) {
        doctor_warn(d,
                    "public_url is https, so there is a proxy, but none is trusted: all "
                    "visitors share its address and its limits.",
                    "Set trusted_proxies to its address; 127.0.0.1 if it is on this machine.");
    } else if (has_proxy && !s->public_url) {
        doctor_warn(d,
                    "There is a proxy but no public_url, so links depend on the headers it sends.",
                    "Set public_url to the address that people use.");
    } else if (!is_local && !is_https) {
        doctor_warn(d,
                    "Other machines connect over plain HTTP, so their network can read "
                    "passwords and photos.",
                    "Unless you trust that network, put a proxy with TLS in front, and set "
                    "public_url and trusted_proxies.");
    } else {
        doctor_pass(d, has_proxy ? SAY(d, "A trusted proxy serves %s.", s->public_url)
                                 : "There is none, and only this machine can connect.");
    }
}

void check_backups(struct doctor *d) {
    const char *folder = d->settings->backup_dir;
    struct stat backups;
    struct stat library;
    if (!folder) {
        doctor_warn(d, "backup_dir is not set, so the timer makes no backups.",
                    "Set backup_dir to a folder on another disk.");
    } else if (stat(folder, &backups) != 0 || access(folder, R_OK | W_OK | X_OK) != 0) {
        doctor_fault(d, SAY(d, "backup_dir cannot be written: %s.", strerror(errno)),
                     SAY(d, "Mount its disk, or run `sudo install -d -o %u -m 700 '%s'`.",
                         geteuid(), folder));
    } else if (fstat(d->folder_fd, &library) == 0 && library.st_dev == backups.st_dev) {
        doctor_warn(d, "backup_dir is on the library's own disk, and would be lost with it.",
                    "Mount its disk, or set backup_dir to a folder on another one.");
    } else {
        doctor_pass(d, SAY(d, "%s can be written.", folder));
    }
}

/* Returns the watched folder or an account's folder in it that cannot be read, with errno set, or
 * NULL if all can. */
static const char *find_unreadable(struct doctor *d, const char *top) {
    const char **names = NULL;
    struct err e;
    if (!folder_list(top, d->arena, &names, &e)) return top;
    for (; *names; names++) {
        const char *inside = SAY(d, "%s/%s/.", top, *names);
        if (!path_is_junk(*names) && access(inside, R_OK) != 0 && errno == EACCES)
            return SAY(d, "%s/%s", top, *names);
    }
    return NULL;
}

void check_watching(struct doctor *d) {
    const char *top = d->settings->watch_dir;
    const char *folder = top ? find_unreadable(d, top) : NULL;
    if (folder) {
        doctor_fault(d, SAY(d, "%s cannot be read: %s.", folder, strerror(errno)),
                     "Mount its disk, or let the server's account read it and the folders above.");
    } else {
        doctor_pass(d, top ? SAY(d, "%s can be read.", top) : "No folder is watched.");
    }
}
