#include "model/path.h"

#include <string.h>

#include "base/text.h"
#include "model/version.h"

#define FOLDERSYNC_ENDING ".tacitpart"

const char *const path_source_names[SOURCE_COUNT] = {"WebDAV", "import", "watched folder",
                                                     "upload"};

bool path_parse(struct arena *a, const char *text, struct path *path, struct err *e) {
    if (strlen(text) > PATH_MAX_BYTES)
        return fail(e, ERR_INVALID, "A path may have at most %d bytes.", PATH_MAX_BYTES);
    char *folder = arena_new(a, strlen(text) + 1);
    char *rest = arena_text(a, text);
    path->folder = folder;
    path->name = "";
    size_t depth = 0;
    for (const char *name; (name = strsep(&rest, "/"));) {
        if (!*name) continue;
        if (text_equal(name, ".") || text_equal(name, ".."))
            return fail(e, ERR_INVALID, "A path may not hold \".\" or \"..\".");
        if (strlen(name) > FILENAME_MAX_BYTES)
            return fail(e, ERR_INVALID, "A name may have at most %d bytes.", FILENAME_MAX_BYTES);
        if (++depth > PATH_MAX_DEPTH)
            return fail(e, ERR_INVALID, "A path may have at most %d parts.", PATH_MAX_DEPTH);
        if (*path->name) folder = stpcpy(stpcpy(folder, path->name), "/");
        path->name = name;
    }
    return true;
}

char *path_text(struct arena *a, const struct path *path) {
    return arena_printf(a, "%s%s", path->folder, path->name);
}

char *path_as_folder(struct arena *a, const struct path *path) {
    return arena_printf(a, "%s%s%s", path->folder, path->name, *path->name ? "/" : "");
}

char *name_for_photo(struct arena *a, const char *name) {
    char *text = text_repair(a, name, FILENAME_MAX_BYTES);
    char *dot = strrchr(text, '.');
    if (dot != text && text_equal(dot, FOLDERSYNC_ENDING)) *dot = '\0';
    return text;
}
