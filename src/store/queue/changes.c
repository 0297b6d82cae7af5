/* A note and its event go to these audiences. The key of each is given in brackets.
 *
 *     account    (user)   that account
 *     browsers   (user)   that account, but only in a signed-in browser
 *     members    (album)  becomes `account` for each member, when the event is made
 *     admins     (0)      whoever may administer
 *     accounts   (0)      every account
 *     link       (link)   its visitors
 *     album      (album)  the visitors of the links that show it
 *     guest      (guest)  that guest
 *     uploaders  (0)      the visitors of every link that takes uploads */
#include "store/queue/changes.h"

#include "base/text.h"
#include "store/db/query.h"

/* `rows` gives a subject's id, a photo's id, an audience, its key and the owner's key. Its own
 * parameters begin at ?5. A note that is there already only moves forward in time. */
#define NOTE(db, e, type, rows, ...) \
    RUN(db, e, \
        "INSERT INTO change_notes (type, correlation_id, causation_id, due_steady, subject_id," \
        " photo_id, audience, audience_key, owner_key) SELECT ?1, ?2, ?3, ?4, *" \
        " FROM (" rows ") WHERE true ON CONFLICT DO UPDATE SET correlation_id = ?2," \
        " causation_id = ?3, due_steady = ?4 WHERE ?4 < due_steady", \
        TEXT(event_type_names[type]), TEXT(db_cause(db)->correlation_id), \
        TEXT(db_cause(db)->causation_id), INT(due_steady_ms(db)), __VA_ARGS__)

/* A companion is shown as part of its picture, so a change to it is one to that picture too. */
#define PHOTO_AND_PICTURE \
    "(?5, (SELECT parent_key FROM photos WHERE key = ?5 AND role = 'companion'))"

static int64_t due_steady_ms(struct db *db) {
    const char *actor = db_cause(db)->actor_type;
    bool is_background = text_equal(actor, "worker") || text_equal(actor, "system");
    return db_steady_ms(db) + (is_background ? CHANGE_DELAY_MS : 0);
}

/* A picture shows its companions, and the senders of its copies, so it changes along with them. */
static bool mark_updated(struct db *db, int64_t photo_key, struct err *e) {
    return RUN(db, e,
               "UPDATE photos SET updated_ms = ?1 WHERE updated_ms != ?1"
               " AND key IN (?2, (SELECT parent_key FROM photos WHERE key = ?2))",
               NOW(db), INT(photo_key));
}

bool changes_note_photo(struct db *db, int64_t photo_key, struct err *e) {
    return changes_note_photo_privately(db, photo_key, e) && changes_note_shown(db, photo_key, e);
}

bool changes_note_photo_privately(struct db *db, int64_t photo_key, struct err *e) {
    return mark_updated(db, photo_key, e) &&
           NOTE(db, e, EVENT_PHOTO_CHANGED,
                "SELECT u.id, p.id, 'account', u.key, u.key FROM photos p"
                " CROSS JOIN users u ON u.key = owner_key WHERE p.key IN " PHOTO_AND_PICTURE,
                INT(photo_key));
}

static bool note_albums_of_photo(struct db *db, int64_t photo_key, const char *audience,
                                 struct err *e) {
    return NOTE(db, e, EVENT_ALBUM_CHANGED,
                "SELECT id, '', ?6, key, owner_key FROM album_photos"
                " CROSS JOIN albums ON key = album_key"
                " WHERE +is_shown AND photo_key IN " PHOTO_AND_PICTURE,
                INT(photo_key), TEXT(audience));
}

/* A partner's event names no photo, since the one that has changed may be private. */
static bool note_partners(struct db *db, int64_t photo_key, struct err *e) {
    return NOTE(db, e, EVENT_PHOTO_CHANGED,
                "SELECT u.id, '', 'account', u.key, u.key FROM photos p"
                " CROSS JOIN partners USING (owner_key) CROSS JOIN users u ON u.key = partner_key"
                " WHERE p.key = ?5",
                INT(photo_key));
}

bool changes_note_shown(struct db *db, int64_t photo_key, struct err *e) {
    return mark_updated(db, photo_key, e) && note_partners(db, photo_key, e) &&
           note_albums_of_photo(db, photo_key, "members", e) &&
           note_albums_of_photo(db, photo_key, "album", e) &&
           NOTE(db, e, EVENT_LINK_CHANGED,
                "SELECT id, '', 'link', key, owner_key FROM shares"
                " WHERE photo_key IN " PHOTO_AND_PICTURE
                " UNION ALL SELECT id, '', 'link', key, owner_key FROM share_photos selected"
                " CROSS JOIN shares ON key = share_key WHERE selected.photo_key "
                "IN " PHOTO_AND_PICTURE
                " UNION ALL SELECT s.id, '', 'guest', g.key, s.owner_key FROM photos p"
                " CROSS JOIN guests g ON g.key = guest_key CROSS JOIN shares s ON s.key = share_key"
                " WHERE p.key = ?5",
                INT(photo_key));
}

bool changes_note_library(struct db *db, int64_t owner_key, struct err *e) {
    return NOTE(db, e, EVENT_PHOTO_CHANGED,
                "SELECT id, '', 'account', key, key FROM users WHERE key = ?5", INT(owner_key));
}

bool changes_note_album(struct db *db, int64_t album_key, struct err *e) {
    return NOTE(db, e, EVENT_ALBUM_CHANGED,
                "SELECT id, '', 'members', key, owner_key FROM albums WHERE key = ?5 UNION ALL"
                " SELECT id, '', 'album', key, owner_key FROM albums WHERE key = ?5",
                INT(album_key));
}

bool changes_note_album_members(struct db *db, int64_t album_key, struct err *e) {
    return NOTE(db, e, EVENT_ALBUM_CHANGED,
                "SELECT id, '', 'account', user_key, owner_key FROM albums"
                " CROSS JOIN album_members ON album_key = key WHERE key = ?5",
                INT(album_key));
}

bool changes_note_link(struct db *db, int64_t link_key, struct err *e) {
    return NOTE(db, e, EVENT_LINK_CHANGED,
                "SELECT id, '', 'account', owner_key, owner_key FROM shares WHERE key = ?5"
                " UNION ALL SELECT id, '', 'link', key, owner_key FROM shares WHERE key = ?5",
                INT(link_key));
}

bool changes_note_link_of_guest(struct db *db, int64_t guest_key, struct err *e) {
    int64_t link_key = 0;
    return query_int(QUERY(db, "SELECT share_key FROM guests WHERE key = ?", INT(guest_key)),
                     &link_key, e) &&
           changes_note_link(db, link_key, e);
}

bool changes_note_issue(struct db *db, const char *issue_id, bool is_new, struct err *e) {
    return NOTE(db, e, EVENT_ISSUE_CHANGED,
                "SELECT id, '', 'admins', 0, owner_key FROM issues WHERE id = ?5 UNION ALL"
                " SELECT id, '', 'account', owner_key, owner_key FROM issues"
                " WHERE id = ?5 AND NOT ?6",
                TEXT(issue_id), INT(is_new));
}

bool changes_note_account(struct db *db, int64_t user_key, struct err *e) {
    return NOTE(db, e, EVENT_ACCOUNT_CHANGED,
                "SELECT id, '', 'admins', 0, key FROM users WHERE key = ?5 UNION ALL"
                " SELECT id, '', 'account', key, key FROM users WHERE key = ?5",
                INT(user_key));
}

bool changes_note_account_removal(struct db *db, int64_t user_key, struct err *e) {
    return NOTE(db, e, EVENT_ACCOUNT_CHANGED,
                "SELECT id, '', 'accounts', 0, key FROM users WHERE key = ?5", INT(user_key)) &&
           NOTE(db, e, EVENT_ALBUM_CHANGED,
                "SELECT id, '', value, albums.key, owner_key FROM album_members"
                " CROSS JOIN albums ON albums.key = album_key"
                " CROSS JOIN (SELECT 'members' AS value UNION ALL SELECT 'album')"
                " WHERE user_key = ?5",
                INT(user_key));
}

bool changes_note_credentials(struct db *db, int64_t user_key, struct err *e) {
    return NOTE(db, e, EVENT_CREDENTIALS_CHANGED,
                "SELECT id, '', 'browsers', key, key FROM users WHERE key = ?5", INT(user_key));
}

bool changes_note_pause(struct db *db, const char *name, bool is_for_everyone, struct err *e) {
    return NOTE(db, e, EVENT_PAUSE_CHANGED,
                "SELECT ?5, '', iif(?6, 'accounts', 'admins'), 0, 0"
                " UNION ALL SELECT ?5, '', 'uploaders', 0, 0 WHERE ?6",
                TEXT(name), INT(is_for_everyone));
}

bool changes_note_for_admins(struct db *db, enum event_type type, struct err *e) {
    return NOTE(db, e, type, "SELECT '', '', ?5, 0, 0", TEXT("admins"));
}
