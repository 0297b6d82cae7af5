#include "app/room.h"

#include "store/shares.h"
#include "store/users.h"

#define SPARED_PER_FILE 10

static bool limit_to_budget(struct db *db, int64_t guest_key, struct room *room, struct err *e) {
    struct share link;
    if (!shares_find_of_guest(db, guest_key, &link, e)) return false;
    bool takes_files =
        link.used_files < link.max_files && link.spared_files / SPARED_PER_FILE < link.max_files;
    room->bytes = SMALLER(room->bytes, takes_files ? link.max_bytes - link.used_bytes : -1);
    err_set(&room->refusal, ERR_QUOTA,
            "This link has no room for %s. Tell the person who shared it.",
            takes_files ? "a file of that size" : "more files");
    return true;
}

bool room_measure(struct db *db, const struct version *v, struct room *room, struct err *e) {
    struct user owner;
    if (!users_find(db, v->photo.owner_key, &owner, e)) return false;
    room->bytes = owner.quota_bytes == NO_QUOTA ? INT64_MAX : owner.quota_bytes - owner.used_bytes;
    if (version_is_guests(v)) return limit_to_budget(db, v->photo.guest.key, room, e);
    err_set(&room->refusal, ERR_QUOTA,
            "This file would take you past your quota of %s, of which %s is used. Delete "
            "photos for good, or ask an admin for more.",
            text_of_size(owner.quota_bytes).text, text_of_size(owner.used_bytes).text);
    return true;
}

bool room_check(struct db *db, const struct version *v, struct err *e) {
    struct room room;
    if (!room_measure(db, v, &room, e)) return false;
    if (v->size_bytes > room.bytes) *e = room.refusal;
    return v->size_bytes <= room.bytes;
}
