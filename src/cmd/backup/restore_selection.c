#include "cmd/backup/restore_selection.h"

#include <stdio.h>

#include "cmd/cli/output.h"
#include "store/maintenance/snapshot_items.h"

static const struct column account_columns[] = {
    {"ACCOUNT", "name"}, {"PHOTOS", "photos"}, {"SIZE", "sizeBytes"}, {0}};
static const struct column album_columns[] = {
    {"ALBUM", "id"}, {"ACCOUNT", "owner"}, {"PHOTOS", "photos"}, {"TITLE", "title"}, {0}};
static const struct column photo_columns[] = {{"PHOTO", "id"},      {"ACCOUNT", "owner"},
                                              {"DATE", "date"},     {"IN TRASH", "trashed"},
                                              {"FILE", "filename"}, {0}};

enum selection_kind selection_kind_of(const struct cli *cli) {
    if (cli_flag(cli, "--photo")) return SELECT_PHOTO;
    if (cli_flag(cli, "--album")) return SELECT_ALBUM;
    return cli_flag(cli, "--user") ? SELECT_ACCOUNT : SELECT_ALL;
}

void selection_close(struct selection *s) {
    copy_close(s->db);
    json_decref(s->accounts);
    json_decref(s->albums);
    json_decref(s->photos);
    s->db = NULL;
    s->accounts = s->albums = s->photos = NULL;
}

static bool read_items(struct selection *s, const struct snapshot_filter *filter, struct err *e) {
    if (s->kind == SELECT_PHOTO) return snapshot_list_photos(s->db, filter, &s->photos, e);
    if (!snapshot_list_albums(s->db, filter, &s->albums, e)) return false;
    if (s->kind == SELECT_ALBUM) {
        struct snapshot_filter album = {.album = field_text(json_array_get(s->albums, 0), "id")};
        return json_array_size(s->albums) != 1 ||
               snapshot_list_photos(s->db, &album, &s->photos, e);
    }
    if (!snapshot_list_accounts(s->db, filter->user, &s->accounts, e)) return false;
    return s->kind == SELECT_ALL || snapshot_list_photos(s->db, filter, &s->photos, e);
}

static bool has_match(const struct selection *s) {
    const json_t *items = s->kind == SELECT_PHOTO   ? s->photos
                          : s->kind == SELECT_ALBUM ? s->albums
                                                    : s->accounts;
    return s->kind == SELECT_ALL || json_array_size(items) > 0;
}

static bool open_snapshot(struct cli *cli, struct selection *s, const char *name,
                          const struct snapshot_filter *filter, struct err *e) {
    struct arena *a = &cli->arena;
    const char *path = repo_database(a, s->repo, name);
    struct snapshot manifest;
    selection_close(s);
    s->snapshot = name;
    if (snapshot_load(a, s->repo, name, &manifest, e) &&
        file_check(path, manifest.database_sha256, e)) {
        s->db = copy_open_migrated(path, a, e);
    }
    return s->db && read_items(s, filter, e);
}

static bool fail_no_match(const struct selection *s, const struct snapshot_filter *filter,
                          const char *where, struct err *e) {
    if (s->kind == SELECT_ACCOUNT) {
        return fail(e, ERR_NOT_FOUND, "there is no account \"%s\" in %s; see `restore DIR --list`",
                    filter->user, where);
    }
    bool is_photo = s->kind == SELECT_PHOTO;
    return fail(e, ERR_NOT_FOUND, "there is no %s \"%s\"%s%s in %s; see `restore DIR --list%s`",
                is_photo ? "photo" : "album", is_photo ? filter->photo : filter->album,
                filter->user ? " of " : "", filter->user ? filter->user : "", where,
                is_photo ? " --user NAME" : "");
}

bool selection_open(struct cli *cli, struct selection *s, struct err *e) {
    struct snapshot_filter filter = {cli_flag(cli, "--user"), cli_flag(cli, "--album"),
                                     cli_flag(cli, "--photo")};
    const char *name = cli_flag(cli, "--snapshot");
    *s = (struct selection){selection_kind_of(cli), .repo = cli->words[0]};
    if (!repo_list_to_restore(&cli->arena, s->repo, name, &s->names, e)) return false;
    if (name) {
        return open_snapshot(cli, s, name, &filter, e) &&
               (has_match(s) || fail_no_match(s, &filter, "that snapshot", e));
    }

    bool has_read_one = false;
    for (size_t i = s->names.count; i-- > 0;) {
        if (!open_snapshot(cli, s, s->names.items[i], &filter, e)) {
            fprintf(stderr, "Skipping a snapshot: %s\n",
                    text_repair(&cli->arena, e->text, SIZE_MAX));
            continue;
        }
        if (has_match(s)) return true;
        has_read_one = true;
    }
    return has_read_one ? fail_no_match(s, &filter, "any snapshot", e)
                        : fail(e, ERR_CHECKSUM, "no snapshot in %s can be read", s->repo);
}

bool selection_check_unique(struct cli *cli, const struct selection *s, struct err *e) {
    bool is_photo = s->kind == SELECT_PHOTO;
    json_t *matches = is_photo ? s->photos : s->albums;
    if (s->kind == SELECT_ACCOUNT || json_array_size(matches) == 1) return true;
    output_table(cli, matches, is_photo ? photo_columns : album_columns, "");
    return fail(e, ERR_CONFLICT, "%zu %s in snapshot %s have that name; give the id of one",
                json_array_size(matches), is_photo ? "photos" : "albums", s->snapshot);
}

static void print_section(struct cli *cli, json_t *rows, const struct column *columns) {
    if (json_array_size(rows) == 0) return;
    putchar('\n');
    output_table(cli, rows, columns, "");
}

static void print_listing(struct cli *cli, const struct selection *s) {
    json_t *snapshots = json_array();
    for (size_t i = 0; i < s->names.count; i++) {
        json_array_append_new(snapshots, client_text(cli, s->names.items[i]));
    }
    json_t *listing = json_pack("{so so sO* sO* sO*}", "snapshots", snapshots, "snapshot",
                                client_text(cli, s->snapshot), "accounts", s->accounts, "albums",
                                s->albums, "photos", s->photos);
    if (!output_as_json(cli, listing)) {
        if (s->kind == SELECT_ALL) {
            puts("SNAPSHOTS");
            for (size_t i = 0; i < s->names.count; i++) {
                puts(json_string_value(json_array_get(snapshots, i)));
            }
            putchar('\n');
        }
        output_done(cli, listing, "Snapshot %s holds:", s->snapshot);
        print_section(cli, s->accounts, account_columns);
        print_section(cli, s->albums, album_columns);
        print_section(cli, s->photos, photo_columns);
    }
    json_decref(listing);
}

bool restore_list_run(struct cli *cli, struct err *e) {
    struct selection s;
    bool ok = selection_open(cli, &s, e);
    if (ok) print_listing(cli, &s);
    selection_close(&s);
    return ok;
}
