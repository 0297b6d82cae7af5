#include "model/names/junk.h"

#include <fnmatch.h>
#include <string.h>

/* A pattern matches one part of a path, or several in a row, and all that lies below. */
/* clang-format off */
static const char *const junk[] = {
    /* macOS */
    ".DS_Store", "._*", ".AppleDouble", "__MACOSX", ".localized", ".Spotlight-V100", ".fseventsd",
    ".TemporaryItems", ".VolumeIcon.icns", ".metadata_never_index*",
    /* Windows, Linux and Android */
    "Thumbs.db", "ehthumbs.db", "desktop.ini", "System Volume Information",
    ".directory", ".nomedia", ".thumbnails",
    /* Synology, QNAP, Picasa and Syncthing */
    "@eaDir", ".@__thumb", ".picasa.ini", ".stfolder", ".stignore",
    /* The previews and caches of Apple's Photos, iPhoto, Aperture and Lightroom */
    "*.photoslibrary/resources/derivatives", "*.photoslibrary/resources/proxies",
    "*.photoslibrary/resources/caches", "*.photoslibrary/resources/media/face",
    "*.photoslibrary/scopes/*/resources/derivatives", "*.photoslibrary/private",
    "*.photoslibrary/Thumbnails", "*.photolibrary/Thumbnails", "*.aplibrary/Thumbnails",
    "*.photoslibrary/Previews", "*.photolibrary/Previews", "*.aplibrary/Previews",
    "iPod Photo Cache", "*.lrdata", NULL};

static const char *const trash[] = {
    ".Trashes", "$RECYCLE.BIN", ".Trash", ".Trash-*", "lost+found", ".stversions",
    /* Android */
    ".trashed-*", ".pending-[0-9]*-*",
    /* The recycle bins and snapshots of file servers */
    "#recycle", "@Recycle", ".recycle", ".@Recycle", "Network Trash Folder",
    "#snapshot", "@Recently-Snapshot", "@sharesnap", ".snapshot", ".snapshots", "~snapshot", ".zfs",
    NULL};

static const char *const temporary[] = {
    "*.tmp", "*.part", "*.partial", "*.filepart", "*.crdownload", "*.download", "*.!sync", "*~",
    "*.tacitpart", ".pending-*", ".*.*.??????" /* rsync */, NULL};
/* clang-format on */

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
