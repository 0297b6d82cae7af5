#include "store/maintenance/names.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/text.h"
#include "model/consumer.h"
#include "store/db/query.h"

#define ABOUT(kind, id, name, owner_key, sender) \
    "json_object('kind', '" kind "', 'id', " id ", 'name', " name "," \
    " 'owner', (SELECT name FROM users WHERE key = " owner_key "), 'sender', " sender ")"
#define ABOUT_FILE \
    ABOUT("photo", "p.id", "v.filename", "p.owner_key", "iif(v.number = 1, p.guest_name, NULL)")
#define WITH_PHOTO " versions v CROSS JOIN photos p ON p.key = v.photo_key"
#define JOB_OF_LETTER " FROM dead_letters d CROSS JOIN inbox i ON i.key = d.inbox_key"
#define LINK_TITLE \
    "coalesce(s.title, (SELECT title FROM albums WHERE key = s.album_key)," \
    " (SELECT filename FROM versions WHERE photo_key = s.photo_key ORDER BY number DESC), '')"

static const char *last_word(const char *subject) {
    const char *word = subject + strlen(subject);
    while (word > subject && !strchr(" /:", word[-1])) word--;
    return word;
}

bool names_find(struct db *db, const char *subject, const char **about, struct err *e) {
    /* clang-format off */
    struct query q = QUERY(db,
        "SELECT " ABOUT_FILE " FROM photos p CROSS JOIN versions v"
        "  ON v.photo_key = p.key AND v.number = p.current_number WHERE p.id = ?1"
        " UNION ALL SELECT " ABOUT_FILE " FROM" WITH_PHOTO " WHERE v.upload_id = ?1"
        " UNION ALL SELECT " ABOUT_FILE " FROM" WITH_PHOTO
        "  WHERE v.sha256 = ?1 AND v.storage_key NOT NULL"
        " UNION ALL SELECT " ABOUT_FILE JOB_OF_LETTER
        "  CROSS JOIN outbox o ON o.sequence = i.event_sequence CROSS JOIN" WITH_PHOTO
        "  WHERE d.id = ?1 AND v.key = o.version_key"
        " UNION ALL SELECT " ABOUT("webhook", "id", "name", "NULL", "NULL") " FROM webhooks"
        "  WHERE id = ?1"
        "  OR '" WEBHOOK_PREFIX "' || id = (SELECT i.consumer" JOB_OF_LETTER " WHERE d.id = ?1)"
        " UNION ALL SELECT " ABOUT("album", "a.id", "a.title", "a.owner_key", "NULL")
        "  FROM albums a WHERE a.id = ?1"
        " UNION ALL SELECT " ABOUT("link", "s.id", LINK_TITLE, "s.owner_key", "NULL")
        "  FROM shares s WHERE s.id = ?1"
        " UNION ALL SELECT " ABOUT("token", "t.id", "t.name", "t.user_key", "NULL")
        "  FROM tokens t WHERE t.id = ?1"
        " UNION ALL SELECT " ABOUT("issue", "r.id", "r.title", "r.owner_key", "NULL")
        "  FROM issues r WHERE r.id = ?1"
        " LIMIT 1",
        TEXT(last_word(subject)));
    /* clang-format on */
    *about = query_next(&q) ? col_text(&q) : NULL;
    return query_close(&q, e);
}

bool names_to_json(struct db *db, const char *subject, json_t **about, struct err *e) {
    const char *text = NULL;
    if (!names_find(db, subject, &text, e)) return false;
    *about = text ? json_loads(text, 0, NULL) : NULL;
    if (!*about) *about = json_null();
    return true;
}

bool names_add(struct db *db, json_t *object, const char *subject, struct err *e) {
    json_t *about = NULL;
    if (!names_to_json(db, subject, &about, e)) return false;
    json_object_set_new(object, "about", about);
    return true;
}

/* Takes ownership of what utf8proc has made, which is NULL for a text that is not UTF-8. */
static const char *in_arena(struct db *db, utf8proc_uint8_t *text) {
    const char *copy = arena_text(db_arena(db), (const char *)text);
    free(text);
    return copy;
}

/* A Mac sends "é" as two characters, while a keyboard types one, so both forms are looked for. */
bool names_find_files(struct db *db, const char *filename, json_t **photos, struct err *e) {
    const char *composed = in_arena(db, utf8proc_NFC((const utf8proc_uint8_t *)filename));
    const char *decomposed = in_arena(db, utf8proc_NFD((const utf8proc_uint8_t *)filename));
    struct page page = {.limit = NAMES_FOUND_MAX};
    bool ok = query_page(QUERY(db,
                               "SELECT p.key, json_object('about', " ABOUT_FILE ","
                               " 'createdAt', rfc3339(p.created_ms)) FROM" WITH_PHOTO
                               " WHERE v.key IN (SELECT key FROM versions"
                               "  WHERE filename COLLATE NOCASE IN (?, ?, ?))"
                               " GROUP BY p.key ORDER BY p.key DESC",
                               TEXT(filename), TEXT(composed), TEXT(decomposed)),
                         &page, e);
    *photos = page.items;
    return ok;
}
