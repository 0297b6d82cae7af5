/* Checks that freshclam is set to run after the next boot, and that the scanner reads the folder
 * that it fills. It only looks at files, so it works as any user and never starts freshclam. */

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "cmd/doctor/doctor.h"

#define SERVICE "clamav-freshclam.service"
#define ENABLED_UNITS "/etc/systemd/system/*.wants/"

/* The ways in which Debian's package or our image can run freshclam, each with the file that
 * switches it on. */
static const struct schedule {
    const char *pattern;
    const char *description;
} schedules[] = {
    {"/etc/cron.d/clamav-freshclam", "from cron"},
    {ENABLED_UNITS SERVICE, "as " SERVICE},
    {ENABLED_UNITS "clamav-freshclam-once.timer", "from clamav-freshclam-once.timer"},
    {"/var/lib/clamav/interface", "whenever a network interface comes up"},
    {"/usr/libexec/sleetgarden/start-container", "beside the server in its container"},
};

static bool exists(const char *pattern) {
    glob_t found;
    bool has_match = glob(pattern, GLOB_NOSORT, NULL, &found) == 0;
    globfree(&found);
    return has_match;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* How freshclam is started, or NULL if it is not. A masked service keeps its link in *.wants. */
static const char *find_schedule(bool is_masked) {
    for (size_t i = 0; i < COUNT(schedules); i++) {
        if (is_masked && text_ends_with(schedules[i].pattern, SERVICE)) continue;
        if (exists(schedules[i].pattern)) return schedules[i].description;
    }
    /* systemd ignores an init script that has a unit of the same name. */
    bool has_other_init = access("/sbin/init", F_OK) == 0 &&
                          !is_same_file("/sbin/init", "/lib/systemd/systemd") &&
                          access("/run/systemd/system", F_OK) != 0;
    return has_other_init && exists("/etc/rc2.d/S*clamav-freshclam") ? "from its init script"
                                                                     : NULL;
}

/* The folder that freshclam fills, or NULL if its config file cannot be read or names none. */
static const char *database_dir(struct doctor *d) {
    FILE *config = fopen("/etc/clamav/freshclam.conf", "re");
    if (!config) return NULL;
    const char *dir = NULL;
    char line[1024];
    while (!dir && fgets(line, sizeof line, config)) {
        const char *value = text_after(text_trim(line), "DatabaseDirectory ");
        if (!value) continue;
        value += strspn(value, " \"");
        dir = SAY(d, "%.*s", (int)strcspn(value, "\""), value);
    }
    fclose(config);
    return dir;
}

static bool is_signature_dir(const struct doctor *d, const char *dir) {
    for (const char *const *each = d->settings->signature_dirs.paths; *each; each++) {
        if (text_equal(*each, dir) || is_same_file(*each, dir)) return true;
    }
    return false;
}

void check_updates(struct doctor *d) {
    if (!d->settings->signature_dirs.paths[0]) {
        doctor_pass(d, "signature_dirs is none, so there is nothing to update.");
        return;
    }
    bool is_installed = exists("/usr/bin/freshclam") || exists("/usr/local/bin/freshclam");
    bool is_masked = is_same_file("/etc/systemd/system/" SERVICE, "/dev/null");
    const char *schedule = find_schedule(is_masked);
    const char *dir = database_dir(d);
    if (!is_installed) {
        doctor_warn(d, "freshclam is not installed, so nothing fetches new signatures.",
                    "Run `sudo apt install clamav-freshclam`, and then "
                    "`sudo systemctl enable --now " SERVICE "`.");
    } else if (!schedule) {
        doctor_warn(d, "freshclam is not enabled, so it will not run after the next boot.",
                    SAY(d, "Run %s`sudo systemctl enable --now " SERVICE "`.",
                        is_masked ? "`sudo systemctl unmask " SERVICE "`, and then " : ""));
    } else if (dir && !is_signature_dir(d, dir)) {
        doctor_warn(d, SAY(d, "freshclam fills %s, which the scanner does not read.", dir),
                    SAY(d, "Add %s to signature_dirs.", dir));
    } else {
        doctor_pass(d, SAY(d, "freshclam is enabled, and runs %s.", schedule));
    }
}
