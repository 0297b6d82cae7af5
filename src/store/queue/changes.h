/* Changes that open pages and scripts follow, such as an edit or a new member of an album.
 *
 * A step notes what it has changed, and the note says who may hear of it. Before the commit, all
 * notes of one type and subject become one event, so noting twice is harmless and a batch over a
 * thousand photos makes one PhotoChanged. The notes of background work are kept for up to
 * CHANGE_DELAY_MS first, so that a backfill makes an event a second and not one for each photo.
 *
 * Such an event names its subject and nothing else. Whoever hears it fetches the subject again, and
 * the usual rules of access decide what they get. Note a deletion before the rows are deleted. */
#pragma once

#include "base/clock.h"
#include "store/db/db.h"

#define CHANGE_DELAY_MS SECOND_MS

/* The next three also set the photo's `updatedAt`, by which ?changedSince= finds it. */

/* PhotoChanged for the owner, and changes_note_shown for everyone else who sees the photo. */
MUST_USE bool changes_note_photo(struct db *db, int64_t photo_key, struct err *e);

/* PhotoChanged alone, for what only the owner sees, such as a favourite. */
MUST_USE bool changes_note_photo_privately(struct db *db, int64_t photo_key, struct err *e);

/* AlbumChanged and LinkChanged for the albums and links that show the photo now, and for the guest
 * who sent it, and PhotoChanged for its owner's partners. For a change that has an event of its own
 * for the owner. */
MUST_USE bool changes_note_shown(struct db *db, int64_t photo_key, struct err *e);

/* A PhotoChanged that lists no photos, since any of the owner's may have changed. */
MUST_USE bool changes_note_library(struct db *db, int64_t owner_key, struct err *e);

/* AlbumChanged for its members and for the visitors of its links. */
MUST_USE bool changes_note_album(struct db *db, int64_t album_key, struct err *e);

/* AlbumChanged for its members alone, including any whom this step goes on to remove. */
MUST_USE bool changes_note_album_members(struct db *db, int64_t album_key, struct err *e);

/* LinkChanged for its owner and its visitors. */
MUST_USE bool changes_note_link(struct db *db, int64_t link_key, struct err *e);
MUST_USE bool changes_note_link_of_guest(struct db *db, int64_t guest_key, struct err *e);

/* IssueChanged for the admins, and for the reporter unless the issue is new. */
MUST_USE bool changes_note_issue(struct db *db, const char *issue_id, bool is_new, struct err *e);

/* AccountChanged for that account and the admins. */
MUST_USE bool changes_note_account(struct db *db, int64_t user_key, struct err *e);

/* AccountChanged for everyone, and AlbumChanged for the albums that lose this member. */
MUST_USE bool changes_note_account_removal(struct db *db, int64_t user_key, struct err *e);

/* CredentialsChanged for the account's signed-in browsers, which alone may list its tokens and
 * sessions. */
MUST_USE bool changes_note_credentials(struct db *db, int64_t user_key, struct err *e);

/* PauseChanged. What holds up uploads or photos is for everyone, and the rest for the admins. */
MUST_USE bool changes_note_pause(struct db *db, const char *name, bool is_for_everyone,
                                 struct err *e);

/* For a type without a subject: AuditChanged or DeadLettersChanged. */
MUST_USE bool changes_note_for_admins(struct db *db, enum event_type type, struct err *e);
