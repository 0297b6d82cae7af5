#include "app/maintenance/old_database.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "store/accounts/users.h"
#include "store/db/meta.h"
#include "store/maintenance/losses.h"
#include "store/maintenance/tombstones.h"

#define LAST_EVENT_FILE "last-event"
#define SEQUENCE_DIGITS 18
#define LINE_BYTES (SEQUENCE_DIGITS + 1)
#define SAMPLE_SIZE 200

static const char *last_event_path(struct db *db, const char *folder) {
    return arena_printf(db_arena(db), "%s/" LAST_EVENT_FILE, folder);
}

/* The line has a fixed length, so one write replaces it. It needs no sync: a file that is out of
 * date or half written can miss an old database, but never accuses the right one. */
bool last_event_save(struct db *db, struct library *library, struct err *e) {
    int64_t sequence = 0;
    if (!losses_last_event(db, &sequence, e)) return false;
    if (sequence == library->saved_event) return true;

    const char *path = last_event_path(db, library->settings->data);
    int fd = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd < 0) return true;
    if (dprintf(fd, "%0*lld\n", SEQUENCE_DIGITS, (long long)sequence) == LINE_BYTES)
        library->saved_event = sequence;
    close(fd);
    return true;
}

static bool is_behind_last_event(struct db *db, const char *folder, bool *is_behind,
                                 struct err *e) {
    char line[LINE_BYTES + 1] = "";
    FILE *file = fopen(last_event_path(db, folder), "re");
    bool has_line = file && fgets(line, sizeof line, file) && strlen(line) == LINE_BYTES;
    if (file) fclose(file);
    line[SEQUENCE_DIGITS] = '\0';
    int64_t saved = 0;
    if (!has_line || !text_to_count(line, &saved)) return true;
    int64_t sequence = 0;
    if (!losses_last_event(db, &sequence, e)) return false;
    *is_behind = sequence < saved;
    return true;
}

struct sample {
    struct arena *arena;
    const char *keys[SAMPLE_SIZE];
    size_t count;
};

static void add_to_sample(void *context, const char *key) {
    struct sample *sample = context;
    if (sample->count < SAMPLE_SIZE && blob_holds_upload(key))
        sample->keys[sample->count++] = arena_text(sample->arena, key);
}

static bool count_unknown(struct db *db, const struct sample *sample, size_t *unknown,
                          struct err *e) {
    for (size_t i = 0; i < sample->count; i++) {
        bool is_referenced = false;
        bool has_tombstone = false;
        bool had_tombstone = false;
        if (!files_is_referenced(db, sample->keys[i], &is_referenced, e) ||
            !tombstones_has(db, sample->keys[i], &has_tombstone, e) ||
            !tombstones_had(db, sample->keys[i], &had_tombstone, e)) {
            return false;
        }
        *unknown += !is_referenced && !has_tombstone && !had_tombstone;
    }
    return true;
}

bool old_database_detect(struct db *db, const char *folder, struct blobs *blobs, bool *is_old,
                         struct err *e) {
    *is_old = false;
    struct sample sample = {.arena = db_arena(db)};
    for (int shard = 0; shard < BLOB_SHARDS && sample.count < SAMPLE_SIZE; shard++) {
        blobs_walk_originals(blobs, shard, add_to_sample, &sample);
    }
    bool has_tables = false; /* `doctor` looks before any migration */
    if (!losses_has_tables(db, &has_tables, e)) return false;
    if (!has_tables) {
        *is_old = sample.count > 0;
        return true;
    }
    size_t unknown = 0;
    bool has_accounts = false;
    if (!is_behind_last_event(db, folder, is_old, e) || !count_unknown(db, &sample, &unknown, e) ||
        !users_exist(db, &has_accounts, e)) {
        return false;
    }
    *is_old |= unknown >= (has_accounts ? MANY_UNKNOWN_ORIGINALS : 1);
    return true;
}

bool old_database_note(struct db *db, struct err *e) {
    return meta_set(db, "is_older_than_files", true, e);
}

bool old_database_is_noted(struct db *db, bool *is_old, struct err *e) {
    int64_t value = 0;
    bool ok = meta_get(db, "is_older_than_files", &value, e);
    *is_old = value;
    return ok;
}

bool old_database_accept(struct db *db, struct library *library, struct err *e) {
    unlink(last_event_path(db, library->settings->data));
    library->saved_event = 0;
    /* As after a restore, the trash gets its whole retention time again. */
    return losses_distrust_tombstones(db, e) && meta_set(db, "restored_ms", db_now_ms(db), e) &&
           meta_set(db, "is_older_than_files", false, e);
}
