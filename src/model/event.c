#include "model/event.h"

#include "base/text.h"

const char *const event_type_names[EVENT_TYPE_COUNT] = {
    [EVENT_PHOTO_COMMITTED] = "PhotoCommitted",
    [EVENT_PHOTO_SCANNED] = "PhotoScanned",
    [EVENT_PHOTO_READY] = "PhotoReady",
    [EVENT_PHOTO_REJECTED] = "PhotoRejected",
    [EVENT_PHOTO_FAILED] = "PhotoFailed",
    [EVENT_PHOTO_SUPERSEDED] = "PhotoSuperseded",
    [EVENT_PHOTO_EXPIRED] = "PhotoExpired",
    [EVENT_PHOTO_DELETED] = "PhotoDeleted",
    [EVENT_PHOTO_BLOCKED] = "PhotoBlocked",
    [EVENT_ISSUE_CREATED] = "IssueCreated",
    [EVENT_DEAD_LETTER_ADDED] = "DeadLetterAdded",
    [EVENT_GUEST_UPLOADED] = "GuestUploaded",
    [EVENT_PHOTO_RESTORED] = "PhotoRestored",
    [EVENT_PHOTO_CHANGED] = "PhotoChanged",
    [EVENT_ALBUM_CHANGED] = "AlbumChanged",
    [EVENT_LINK_CHANGED] = "LinkChanged",
    [EVENT_ISSUE_CHANGED] = "IssueChanged",
    [EVENT_ACCOUNT_CHANGED] = "AccountChanged",
    [EVENT_CREDENTIALS_CHANGED] = "CredentialsChanged",
    [EVENT_PAUSE_CHANGED] = "PauseChanged",
    [EVENT_DEAD_LETTERS_CHANGED] = "DeadLettersChanged",
    [EVENT_AUDIT_CHANGED] = "AuditChanged",
    [EVENT_OBJECT_CREATED] = "ObjectCreated",
};

enum event_type event_type_of(const char *name) {
    if (!name) return EVENT_NONE;
    if (text_ends_with(name, "Requested")) return EVENT_STAGE_REQUESTED;
    int position = text_index(name, event_type_names, EVENT_TYPE_COUNT);
    return position < 0 ? EVENT_NONE : (enum event_type)position;
}
