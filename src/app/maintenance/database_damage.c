#include "app/maintenance/database_damage.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/log.h"

static const char *note_path(char path[PATH_MAX], const char *folder) {
    snprintf(path, PATH_MAX, "%s/database.damaged", folder);
    return path;
}

bool database_damage_is_noted(const char *folder) {
    char path[PATH_MAX];
    return access(note_path(path, folder), F_OK) == 0;
}

/* The file is not synced, and a failure is ignored: the check at the next start would find the
 * damage again. */
void database_damage_note(const char *folder) {
    char path[PATH_MAX];
    int fd = open(note_path(path, folder), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0) return;
    close(fd);
    LOG(LOG_ERROR, "the database is damaged; nothing is removed until it is restored");
}

void database_damage_sync(struct library *library) {
    if (database_damage_is_noted(library->settings->data)) {
        store_set_damaged(library->store, true);
    } else if (store_is_damaged(library->store)) {
        database_damage_note(library->settings->data);
    }
}

void database_damage_set(struct library *library, bool is_damaged) {
    char path[PATH_MAX];
    if (is_damaged) {
        database_damage_note(library->settings->data);
    } else {
        unlink(note_path(path, library->settings->data));
    }
    store_set_damaged(library->store, is_damaged);
}

void database_damage_check(struct library *library, atomic_bool *is_cancelled) {
    enum integrity_depth depth = store_is_damaged(library->store) ? CHECK_EVERYTHING : CHECK_PAGES;
    enum integrity found = integrity_check(library->settings->data, depth, is_cancelled);
    if (found == INTEGRITY_DAMAGED) database_damage_set(library, true);
    if (found == INTEGRITY_VALID && depth == CHECK_EVERYTHING) database_damage_set(library, false);
}
