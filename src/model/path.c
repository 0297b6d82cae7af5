#include "model/path.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/text.h"
#include "model/version.h"

#define FOLDERSYNC_ENDING ".tacitpart"

const char *const path_source_names[SOURCE_COUNT] = {"WebDAV", "import", "watched folder"};

/* clang-format off */
static const char *const junk[] = {
    ".DS_Store", "._*", ".AppleDouble", "__MACOSX", ".localized", ".Spotlight-V100", ".fseventsd",
    ".TemporaryItems", ".VolumeIcon.icns", ".metadata_never_index*",
    "Thumbs.db", "ehthumbs.db", "desktop.ini", "System Volume Information",
    ".directory", ".nomedia", ".thumbnails",
    "@eaDir", ".@__thumb", ".picasa.ini", ".stfolder", ".stignore", NULL};

static const char *const trash[] = {
    ".Trashes", "$RECYCLE.BIN", ".Trash", ".Trash-*", "lost+found", ".trashed-*", "#recycle",
    ".stversions", NULL};

static const char *const temporary[] = {
    "*.tmp", "*.part", "*.partial", "*.filepart", "*.crdownload", "*.download", "*.!sync", "*~",
    "*.tacitpart", ".pending-*", ".*.*.??????" /* rsync */, NULL};

static const char *const endings[FILE_OTHER] = {
    [FILE_PICTURE] = " jpg jpeg jpe jfif heic heif hif avif png webp jxl tif tiff gif bmp ",
    [FILE_RAW]     = " dng cr2 cr3 crw nef nrw arw sr2 srf orf rw2 raf pef srw x3f raw rwl 3fr fff"
                    " iiq erf kdc dcr mef mos mrw gpr ",
    [FILE_VIDEO]   = " mov mp4 ",
    [FILE_SIDECAR] = " aae xmp ",
};
/* clang-format on */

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

static bool matches_any(const char *const *patterns, const char *text, int flags) {
    while (*patterns && fnmatch(*patterns, text, flags | FNM_CASEFOLD) != 0) patterns++;
    return *patterns != NULL;
}

static bool has_part(const char *const *patterns, const char *text) {
    for (; *text; text += *text == '/') {
        if (matches_any(patterns, text, FNM_PATHNAME | FNM_LEADING_DIR)) return true;
        text += strcspn(text, "/");
    }
    return false;
}

bool path_is_junk(const char *text) {
    return has_part(junk, text) || has_part(trash, text);
}

bool path_is_in_trash(const char *text) {
    return has_part(trash, text) && !has_part(junk, text);
}

bool name_is_temporary(const char *name) {
    return matches_any(temporary, name, 0);
}

char *name_for_photo(struct arena *a, const char *name) {
    char *text = text_repair(a, name, FILENAME_MAX_BYTES);
    char *dot = strrchr(text, '.');
    if (dot != text && text_equal(dot, FOLDERSYNC_ENDING)) *dot = '\0';
    return text;
}

static char *fold(struct arena *a, const char *name) {
    char *text = name_for_photo(a, name);
    utf8proc_uint8_t *folded = NULL;
    if (utf8proc_map((const utf8proc_uint8_t *)text, 0, &folded,
                     UTF8PROC_NULLTERM | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD) < 0) {
        return text_lower(text);
    }
    text = arena_text(a, (const char *)folded);
    free(folded);
    return text;
}

/* Cuts the ending off a folded name, if it is a known one. */
static enum file_class cut_ending(struct arena *a, char *name) {
    char *dot = strrchr(name, '.');
    if (!dot || dot == name || strchr(dot, ' ')) return FILE_OTHER;
    const char *word = arena_printf(a, " %s ", dot + 1);
    enum file_class file_class = 0;
    while (file_class < FILE_OTHER && !strstr(endings[file_class], word)) file_class++;
    if (file_class != FILE_OTHER) *dot = '\0';
    return file_class;
}

enum file_class name_file_class(struct arena *a, const char *name) {
    return cut_ending(a, fold(a, name));
}

char *name_stem(struct arena *a, const char *name) {
    char *stem = fold(a, name);
    enum file_class file_class = cut_ending(a, stem);
    if (file_class == FILE_SIDECAR) cut_ending(a, stem);
    return file_class == FILE_OTHER ? NULL : stem;
}

bool name_is_sidecar_of(struct arena *a, const char *sidecar, const char *other) {
    char *subject = fold(a, sidecar);
    return cut_ending(a, subject) == FILE_SIDECAR && text_equal(subject, fold(a, other));
}
