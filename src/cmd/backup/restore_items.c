#include "cmd/backup/restore_items.h"

#include <stdio.h>
#include <unistd.h>

#include "cmd/backup/restore_photo.h"
#include "cmd/cli/output.h"
#include "cmd/cli/progress.h"
#include "store/maintenance/snapshot_items.h"

#define ALBUM_BATCH 1000 /* the most ids that one request takes */

struct item_restore {
    struct cli *cli;
    struct selection selection;
    struct photo_restorer photos;
    const char *owner;
    bool is_account_created;
    json_t *library_ids; /* from a photo's id in the snapshot to its id in the library, or null */
    json_t *albums;      /* an array of {id, title, isNew, added, members} */
};

static const char *owner_of(const struct selection *s) {
    if (s->kind == SELECT_ACCOUNT) return field_text(json_array_get(s->accounts, 0), "name");
    return field_text(json_array_get(s->kind == SELECT_ALBUM ? s->albums : s->photos, 0), "owner");
}

/* The new account gets no password, token or admin right, since it may have been removed to lock
 * someone out. */
static bool create_account(struct item_restore *r, struct err *e) {
    json_t *answer = NULL;
    json_t *quota = json_object_get(json_array_get(r->selection.accounts, 0), "quotaBytes");
    return client_call(r->cli, "POST", "/admin/users", json_pack("{ss}", "username", r->owner),
                       &answer, e) &&
           client_call(r->cli, "PATCH", client_path(r->cli, "/admin/users/", r->owner),
                       json_pack("{sO}", "quotaBytes", quota), &answer, e);
}

static bool prepare_account(struct item_restore *r, struct err *e) {
    json_t *answer = NULL;
    r->owner = owner_of(&r->selection);
    if (!r->owner) return fail(e, ERR_CHECKSUM, "the snapshot has a damaged record of an account");
    const char *route = client_path(r->cli, "/admin/imports/", r->owner);
    if (client_call(r->cli, "GET", route, NULL, &answer, e)) return true;
    if (e->code != ERR_NOT_FOUND) return false;
    if (r->selection.kind != SELECT_ACCOUNT) {
        return fail(
            e, ERR_NOT_FOUND,
            "it belongs to %s, who has no account in this library; add one with `user add`, "
            "or restore the whole account with --user alone",
            r->owner);
    }
    r->is_account_created = true;
    r->photos.is_new_account = r->photos.is_dry_run;
    return r->photos.is_dry_run || create_account(r, e);
}

/* Restores the owner's photo, or looks up another's, unless that has been done. */
static bool handle_photo(struct item_restore *r, const json_t *item, struct err *e) {
    const char *id = field_text(item, "id");
    if (!id) return fail(e, ERR_CHECKSUM, "the snapshot has a damaged record of a photo");
    if (json_object_get(r->library_ids, id)) return true;

    struct arena before = r->cli->arena;
    const char *library_id = NULL;
    bool ok = text_equal(field_text(item, "owner"), r->owner)
                  ? restore_photo(&r->photos, item, &library_id, e)
                  : restore_find_photo(&r->photos, item, &library_id, e);
    json_object_set_new(r->library_ids, id, library_id ? json_string(library_id) : json_null());
    arena_rewind(&r->cli->arena, before);
    client_forget(r->cli);
    return ok;
}

static bool handle_photos(struct item_restore *r, const json_t *items, struct err *e) {
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(items); i++) {
        progress_show("restore", (int64_t)i, (int64_t)json_array_size(items));
        ok = handle_photo(r, json_array_get(items, i), e);
    }
    progress_clear();
    return ok;
}

static json_t *batch_of_ids(const struct item_restore *r, const json_t *items, size_t first) {
    json_t *ids = json_array();
    for (size_t i = first; i < SMALLER(first + ALBUM_BATCH, json_array_size(items)); i++) {
        json_t *id = json_object_get(r->library_ids, field_text(json_array_get(items, i), "id"));
        if (json_is_string(id)) json_array_append(ids, id);
    }
    return ids;
}

/* An album that still exists is filled again only if it was asked for by name. Otherwise a photo
 * that its owner has since taken out would be shown to the album's visitors again. */
static bool send_album(struct item_restore *r, const json_t *album, const json_t *items,
                       bool *is_new, json_int_t *added, struct err *e) {
    const char *account = client_path(r->cli, "/admin/restores/", r->owner);
    const char *route = client_path(r->cli, arena_printf(&r->cli->arena, "%s/albums/", account),
                                    field_text(album, "id"));
    for (size_t first = 0; first == 0 || first < json_array_size(items); first += ALBUM_BATCH) {
        json_t *answer = NULL;
        /* clang-format off */
        json_t *body = json_pack("{sO sO sO sO sO so sb sb}",
            "title", json_object_get(album, "title"),
            "description", json_object_get(album, "description"),
            "order", json_object_get(album, "order"),
            "coverId", json_object_get(album, "coverId"),
            "members", json_object_get(album, "members"),
            "photoIds", batch_of_ids(r, items, first),
            "refill", *is_new || r->selection.kind == SELECT_ALBUM,
            "dryRun", r->photos.is_dry_run);
        /* clang-format on */
        if (!client_call(r->cli, "PUT", route, body, &answer, e)) return false;
        *is_new |= json_is_true(json_object_get(answer, "isNew"));
        *added += field_number(answer, "added");
    }
    return true;
}

static json_int_t count_in_library(const struct item_restore *r, const json_t *items) {
    json_int_t count = 0;
    for (size_t i = 0; i < json_array_size(items); i++) {
        const char *id = field_text(json_array_get(items, i), "id");
        count += json_is_string(json_object_get(r->library_ids, id));
    }
    return count;
}

static bool restore_one_album(struct item_restore *r, const json_t *album, struct err *e) {
    struct snapshot_filter filter = {.album = field_text(album, "id")};
    if (r->selection.kind == SELECT_ACCOUNT) filter.user = r->owner;
    if (!filter.album)
        return fail(e, ERR_CHECKSUM, "the snapshot has a damaged record of an album");
    json_t *items = NULL;
    bool is_new = r->photos.is_new_account;
    json_int_t added = 0;
    bool ok =
        snapshot_list_photos(r->selection.db, &filter, &items, e) && handle_photos(r, items, e);
    if (ok && !r->photos.is_new_account) ok = send_album(r, album, items, &is_new, &added, e);
    if (is_new && r->photos.is_dry_run) added = count_in_library(r, items);
    json_decref(items);
    if (!ok || (!is_new && added == 0)) return ok;

    json_t *names = json_array();
    const json_t *members = is_new ? json_object_get(album, "members") : NULL;
    for (size_t i = 0; i < json_array_size(members); i++) {
        json_array_append(names, json_object_get(json_array_get(members, i), "name"));
    }
    json_array_append_new(r->albums, json_pack("{ss sO sb sI so}", "id", filter.album, "title",
                                               json_object_get(album, "title"), "isNew", is_new,
                                               "added", added, "members", names));
    return true;
}

static void print_summary(struct item_restore *r, json_t *summary) {
    static const struct column album_columns[] = {{"ALBUM", "title"},
                                                  {"MADE AGAIN", "isNew"},
                                                  {"PHOTOS PUT BACK", "added"},
                                                  {"SHARED AGAIN WITH", "members"},
                                                  {0}};
    static const struct column problem_columns[] = {
        {"LEFT OUT", "photoId"}, {"FILE", "filename"}, {"WHY", "problem"}, {0}};
    const struct photo_restorer *p = &r->photos;
    if (p->is_dry_run) puts("This was a dry run, which changed nothing. A real run would give:");
    output_done(r->cli, summary, "From snapshot %s, for the account %s:", r->selection.snapshot,
                r->owner);
    printf("Photos restored: %lld (%lld files, %s). Taken out of the trash: %lld. Already there: "
           "%lld. Files left out: %zu.\n",
           p->restored, p->files, text_of_size(p->size_bytes).text, p->untrashed, p->present,
           json_array_size(p->left_out));
    if (p->files > 0) puts("The files are scanned again, and appear once they have passed.");
    if (p->restored > 0 || json_array_size(r->albums) > 0) {
        puts("No link or token is brought back; make new ones.");
    }
    if (r->is_account_created) {
        output_done(r->cli, summary,
                    "The account is made again, as a member without a password. Set one with "
                    "`sleetgarden user passwd %s`.",
                    r->owner);
    }
    if (json_array_size(r->albums) > 0) output_table(r->cli, r->albums, album_columns, "");
    if (json_array_size(p->left_out) > 0) output_table(r->cli, p->left_out, problem_columns, "");
}

static void report(struct item_restore *r) {
    const struct photo_restorer *p = &r->photos;
    /* clang-format off */
    json_t *summary = json_pack("{so sb ss sb sI sI sI sI sI sO sO}",
        "snapshot", client_text(r->cli, r->selection.snapshot),
        "dryRun", p->is_dry_run,
        "account", r->owner,
        "accountCreated", r->is_account_created,
        "photosRestored", p->restored,
        "photosUntrashed", p->untrashed,
        "photosAlreadyThere", p->present,
        "files", p->files,
        "totalBytes", p->size_bytes,
        "albums", r->albums,
        "leftOut", p->left_out);
    /* clang-format on */
    if (!output_as_json(r->cli, summary)) print_summary(r, summary);
    json_decref(summary);
}

static bool restore_selection(struct item_restore *r, struct err *e) {
    const struct selection *s = &r->selection;
    bool ok = handle_photos(r, s->photos, e);
    for (size_t i = 0; ok && i < json_array_size(s->albums); i++) {
        ok = restore_one_album(r, json_array_get(s->albums, i), e);
    }
    if (!ok) {
        return fail(e, e->code, "stopped after %lld photos, and can be run again: %s",
                    r->photos.restored, e->text);
    }
    report(r);
    size_t left_out = json_array_size(r->photos.left_out);
    return left_out == 0 || fail(e, ERR_CONFLICT, "%zu of the files %s left out", left_out,
                                 r->photos.is_dry_run ? "would be" : "were");
}

/* The backup folder is locked, so that no backup prunes the snapshot meanwhile. */
bool restore_items_run(struct cli *cli, struct err *e) {
    struct item_restore r = {cli, .library_ids = json_object(), .albums = json_array()};
    r.photos = (struct photo_restorer){cli, &r.selection, cli_flag(cli, "--dry-run") != NULL,
                                       .left_out = json_array()};
    int lock_fd = -1;
    bool ok = folder_lock(cli->words[0], &lock_fd, e) && selection_open(cli, &r.selection, e) &&
              selection_check_unique(cli, &r.selection, e) && client_open(cli, NULL, e) &&
              prepare_account(&r, e) && restore_selection(&r, e);
    if (lock_fd >= 0) close(lock_fd);
    selection_close(&r.selection);
    json_decref(r.photos.left_out);
    json_decref(r.library_ids);
    json_decref(r.albums);
    return ok;
}
