/* `explain`: prints one photo's history, and what must happen to it next. */
#include <stdio.h>
#include <string.h>

#include "base/id.h"
#include "cmd/admin/names.h"
#include "cmd/cli/client.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/output.h"

static void print_version(struct cli *cli, json_t *version) {
    json_t *next = json_object_get(version, "next");
    printf("Version %s is %s", output_field(cli, version, "version"),
           output_field(cli, version, "status"));
    if (json_is_string(json_object_get(version, "reason")))
        printf(" (%s)", output_field(cli, version, "reason"));
    if (!json_is_object(next)) {
        puts(". Nothing more is due.");
        return;
    }
    printf(". Next: the %s %s", output_field(cli, next, "actor"),
           output_field(cli, next, "action"));
    if (json_is_string(json_object_get(next, "at")))
        printf(" at %s", output_field(cli, next, "at"));
    puts(".");
}

static bool fetch_history(struct cli *cli, const char *id, json_t **photo, struct err *e) {
    const char *path =
        arena_printf(&cli->arena, "%s/history", client_path(cli, "/admin/photos/", id));
    return client_call(cli, "GET", path, NULL, photo, e);
}

static void print_namesakes(struct cli *cli, json_t *photos) {
    for (size_t i = 0; i < json_array_size(photos); i++) {
        json_t *photo = json_array_get(photos, i);
        fprintf(stderr, "%s  %s  %s\n", output_field(cli, json_object_get(photo, "about"), "id"),
                output_field(cli, photo, "createdAt"), names_text(cli, photo, "about"));
    }
}

/* The library keeps no folders, so only the last part of a path counts. */
static bool fetch_by_name(struct cli *cli, const char *path, json_t **photo, struct err *e) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    json_t *photos = NULL;
    if (!client_call(cli, "GET", client_path(cli, "/admin/photos?filename=", name), NULL, &photos,
                     e)) {
        return false;
    }
    if (json_array_size(photos) == 0)
        return fail(e, ERR_NOT_FOUND, "There is no photo or upload with that id or file name.");
    if (json_array_size(photos) > 1) {
        print_namesakes(cli, photos);
        return fail(e, ERR_CONFLICT, "Several photos have that name. Give the id of one of them.");
    }
    json_t *about = json_object_get(json_array_get(photos, 0), "about");
    return fetch_history(cli, field_text(about, "id"), photo, e);
}

bool explain_run(struct cli *cli, struct err *e) {
    static const struct column columns[] = {{"WHEN", "at"},       {"VERSION", "version"},
                                            {"WHO", "actor"},     {"WHAT", "what"},
                                            {"DETAIL", "detail"}, {0}};
    const char *wanted = cli->words[0];
    json_t *photo = NULL;
    if (!(id_is_valid(wanted) ? fetch_history : fetch_by_name)(cli, wanted, &photo, e))
        return false;
    if (output_as_json(cli, photo)) return true;

    json_t *history = json_object_get(photo, "history");
    printf("File: %s\nPhoto %s is %s%s.\nCorrelation id: %s\n\n", names_text(cli, photo, "photoId"),
           output_field(cli, photo, "photoId"), output_field(cli, photo, "status"),
           json_is_string(json_object_get(photo, "deletedAt")) ? ", and in the trash" : "",
           output_field(cli, json_array_get(history, 0), "correlationId"));
    output_table(cli, history, columns, "");
    putchar('\n');
    json_t *versions = json_object_get(photo, "versions");
    for (size_t i = 0; i < json_array_size(versions); i++)
        print_version(cli, json_array_get(versions, i));
    return true;
}
