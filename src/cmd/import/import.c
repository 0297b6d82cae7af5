/* `import`: lists all files, sends each one that the library does not know by its path and
 * fingerprint, gives each photo its details, and waits for the scanner's verdicts. Every step may
 * be repeated, so an import is resumed by running it again. With --verify it only asks the library
 * about each file's hash. */
#include <string.h>

#include "base/digest.h"
#include "base/text.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/progress.h"
#include "cmd/import/inventory.h"
#include "cmd/import/pairing.h"
#include "cmd/import/reader.h"
#include "cmd/import/sidecar.h"
#include "cmd/import/summary.h"
#include "cmd/import/verify.h"
#include "http/fields.h"
#include "model/version.h"

#define SCAN_TIMEOUT_S 30

struct import {
    struct cli *cli;
    const char *routes; /* the common prefix of the routes that it calls */
    struct inventory inventory;
    struct reader reader;
    bool verifies;
    bool restores_purged;
    bool waits_for_scans;
    int64_t unscanned;
};

typedef bool item_fn(struct import *, struct item *, struct err *);

static bool is_open(const struct item *item) {
    return item->fate == FATE_OPEN;
}

static bool has_photo(const struct item *item) {
    return item->photo_id != NULL;
}

/* A fault of one file is noted, and the others go on. A fault of the library ends the loop. */
static bool for_each(struct import *im, const char *label, bool (*is_due)(const struct item *),
                     item_fn *act, struct err *e) {
    int64_t total_bytes = 0;
    int64_t done_bytes = 0;
    for (struct item *item = im->inventory.first; item; item = item->next) {
        if (is_due(item)) total_bytes += item->size_bytes;
    }
    bool ok = true;
    for (struct item *item = im->inventory.first; ok && item; item = item->next) {
        if (!is_due(item)) continue;
        progress_show(label, done_bytes, total_bytes);
        struct arena before = im->cli->arena;
        if (!act(im, item, e)) {
            ok = e->code == ERR_INVALID || e->code == ERR_TOO_LARGE;
            if (ok) item_leave_out(&im->inventory, item, FATE_FAULT, e->text);
        }
        done_bytes += item->size_bytes;
        arena_rewind(&im->cli->arena, before);
        client_forget(im->cli);
    }
    progress_clear();
    return ok;
}

/* See api/ingest/imports.c for the states. */
static void take_answer(struct import *im, struct item *item, json_t *answer) {
    const char *state = field_text(answer, "state");
    const char *why = field_text(answer, "why");
    item->photo_id = why ? NULL : arena_text(&im->inventory.arena, field_text(answer, "photoId"));
    if (why) {
        item->is_deleted = text_equal(state, "deleted");
        bool is_intended = item->is_deleted || text_equal(state, "ignored");
        item_leave_out(&im->inventory, item, is_intended ? FATE_LEFT_OUT : FATE_FAULT, why);
    } else if (is_open(item)) {
        item->fate = json_is_true(json_object_get(answer, "isNew")) ? FATE_NEW : FATE_KNOWN;
    }
}

static bool is_wanted(const struct import *im, const char *state) {
    return text_equal(state, "absent") || text_equal(state, "damaged") ||
           (im->restores_purged && text_equal(state, "deleted"));
}

static bool upload_file(struct import *im, struct item *item, const char *file_route,
                        json_t **answer, struct err *e) {
    struct arena *a = &im->cli->arena;
    const struct sidecar *details = item->details;
    int64_t time_ms = details && details->time_ms ? details->time_ms : item->modified_ms;
    const char *filename = text_repair(a, item->filename ? item->filename : "", FILENAME_MAX_BYTES);
    const char *route = arena_printf(a, "%s&modifiedAt=%lld&filename=%s%s", file_route,
                                     (long long)LARGER(time_ms, 0), http_encode(a, filename),
                                     im->restores_purged ? "&restorePurged=true" : "");
    struct source source;
    return reader_take(&im->reader, item, &source, e) &&
           client_upload(im->cli, route, source, answer, e);
}

static bool send_file(struct import *im, struct item *item, struct err *e) {
    struct arena *a = &im->cli->arena;
    const char *route = arena_printf(a, "%s/files?path=%s&stamp=%s", im->routes,
                                     http_encode(a, item->path), item->fingerprint);
    json_t *answer = NULL;
    if (!client_call(im->cli, "GET", route, NULL, &answer, e)) return false;
    if (is_wanted(im, field_text(answer, "state")) && !upload_file(im, item, route, &answer, e))
        return false;
    take_answer(im, item, answer);
    return true;
}

static json_t *album_json(struct import *im, const char *title) {
    return json_string(text_repair(&im->cli->arena, title, FILENAME_MAX_BYTES / 4));
}

static json_t *object_from(const char *text) {
    return text ? json_loads(text, 0, NULL) : json_object();
}

static bool send_details(struct import *im, struct item *item, struct err *e) {
    if (!item->details && !item->album) return true;
    const struct sidecar *s = item->details ? item->details : &(struct sidecar){0};
    json_t *albums = json_array();
    if (item->album) json_array_append_new(albums, album_json(im, item->album));
    for (const struct album_title *title = s->albums; title; title = title->next) {
        json_array_append_new(albums, album_json(im, title->text));
    }
    json_t *body = object_from(s->values);
    if (s->time.known)
        json_object_set_new(body, "takenAt", json_string(date_format(&s->time).text));
    json_object_update_new(body, json_pack("{sb so so sb}", "favourite", s->is_favourite, "albums",
                                           albums, "edits", object_from(s->edits), "keepsTile",
                                           s->keeps_tile));
    if (s->album_details) json_object_set_new(body, "albumDetails", object_from(s->album_details));
    json_t *answer = NULL;
    const char *route = arena_printf(&im->cli->arena, "%s/photos/%s", im->routes, item->photo_id);
    return client_call(im->cli, "PATCH", route, body, &answer, e);
}

/* Waits for the photo's scan. Once one wait has timed out, the later photos are only looked up. */
static bool await_scan(struct import *im, struct item *item, struct err *e) {
    json_t *answer = NULL;
    const char *route = arena_printf(&im->cli->arena, "%s/photos/%s?wait=%d", im->routes,
                                     item->photo_id, im->waits_for_scans ? SCAN_TIMEOUT_S : 0);
    if (!client_call(im->cli, "GET", route, NULL, &answer, e)) return false;
    if (text_equal(field_text(answer, "state"), "scanning")) {
        im->waits_for_scans = false;
        im->unscanned++;
    }
    take_answer(im, item, answer);
    return true;
}

static bool add_to_digest(void *digest, const void *bytes, size_t size, UNUSED struct err *e) {
    digest_add(digest, bytes, size);
    return true;
}

static bool hash_file(struct import *im, const struct item *item, struct hash *sha256,
                      struct err *e) {
    struct digest *digest = digest_open(DIGEST_SHA256);
    struct source source;
    bool ok = reader_take(&im->reader, item, &source, e) &&
              source_copy_to(source, (struct sink){add_to_digest, digest}, e);
    *sha256 = digest_result(digest);
    digest_close(digest);
    return ok;
}

static bool verify_file(struct import *im, struct item *item, struct err *e) {
    struct hash sha256;
    json_t *answer = NULL;
    if (!hash_file(im, item, &sha256, e)) return false;
    const char *route = arena_printf(&im->cli->arena, "%s/hashes/%s", im->routes, sha256.hex);
    if (!client_call(im->cli, "GET", route, NULL, &answer, e)) return false;
    verify_take_answer(&im->inventory, item, field_text(answer, "state"),
                       field_text(answer, "why"));
    return true;
}

static bool may_be_exported_xmp(const struct item *item) {
    return is_open(item) && item->xmp_sha256;
}

/* The XMP that `export` made only repeats the JSON file. If another program has changed it since,
 * it is imported like any XMP. */
static bool check_exported_xmp(struct import *im, struct item *item, struct err *e) {
    struct hash sha256;
    if (!hash_file(im, item, &sha256, e)) return false;
    if (text_equal(sha256.hex, item->xmp_sha256)) item->fate = FATE_USED;
    return true;
}

/* The photos that were sent get their details even if sending stopped early. */
static bool import_all(struct import *im, struct err *e) {
    struct err stop = {0};
    bool is_whole = for_each(im, "import", is_open, send_file, &stop);
    bool ok = for_each(im, "details", has_photo, send_details, e) &&
              for_each(im, "scan", has_photo, await_scan, e);
    if (!is_whole) *e = stop;
    return is_whole && ok;
}

static bool build_inventory(struct import *im, struct err *e) {
    struct cli *cli = im->cli;
    im->inventory.enters_trash = im->verifies;
    for (const char **path = cli->words; *path; path++) {
        const struct item *previous = im->inventory.last;
        if (!inventory_add(&im->inventory, cli, *path, e)) return false;
        if (im->verifies) verify_require_files(&im->inventory, previous, *path);
    }
    pairing_run(&im->inventory,
                (struct pairing_options){cli_flag(cli, "--albums-from-folders") != NULL,
                                         cli_flag(cli, "--all") != NULL});
    if (!for_each(im, "sidecars", may_be_exported_xmp, check_exported_xmp, e)) return false;
    reader_close(&im->reader);
    if (im->verifies) verify_choose(&im->inventory);
    return true;
}

bool import_run(struct cli *cli, struct err *e) {
    const char *user = cli_flag(cli, "--user");
    if (!user || !*user) return fail_usage(cli, e, "say whose photos these are with --user NAME");
    struct import im = {cli, client_path(cli, "/admin/imports/", user), .waits_for_scans = true,
                        .restores_purged = cli_flag(cli, "--restore-purged") != NULL};
    im.verifies = cli_flag(cli, "--verify");
    if (im.verifies && im.restores_purged)
        return fail_usage(cli, e, "--verify stores nothing, so it cannot go with --restore-purged");
    json_t *answer = NULL;
    bool ok = client_open(cli, NULL, e) && client_call(cli, "GET", im.routes, NULL, &answer, e) &&
              build_inventory(&im, e);
    if (ok) {
        ok = im.verifies ? for_each(&im, "verify", is_open, verify_file, e) : import_all(&im, e);
        if (im.verifies) {
            summary_print_verify(cli, &im.inventory);
        } else {
            summary_print_import(cli, &im.inventory, im.unscanned);
        }
        if (!ok) err_set(e, e->code, "stopped; the same command goes on from here: %s", e->text);
    }
    reader_close(&im.reader);
    arena_release(&im.inventory.arena);
    return ok;
}
