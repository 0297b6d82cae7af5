/* What a file's name says about its class, and about the files that may belong with it. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

/* The class that a name's ending suggests. stem_file_class in model/pairing.h goes by the bytes. */
enum file_class { FILE_PICTURE, FILE_RAW, FILE_VIDEO, FILE_SIDECAR, FILE_OTHER };
enum file_class name_file_class(struct arena *a, const char *name);

char *name_fold(struct arena *a, const char *name); /* To lower case and Unicode's composed form. */

/* The folded name without a known ending: "img" for IMG.JPG and for img.jpg.xmp. */
char *name_base(struct arena *a, const char *name);

/* What the names of a picture and its companions have in common. It is the base without the marks
 * of naming schemes, so also "img" for IMG_HEVC.MOV, and NULL for FILE_OTHER. It only finds
 * candidates, and name_match says whether two of them fit.
 *
 * Stems are stored, so a change to this function needs a migration that fills pairing_backlog. */
char *name_stem(struct arena *a, const char *name);

enum name_match {
    MATCH_NONE,
    MATCH_LOOSE,     /* by a program's naming scheme, which other files could follow by chance */
    MATCH_SAME,      /* they differ only in their endings */
    MATCH_PAIR_ONLY, /* by a naming scheme that only pairs use */
    MATCH_COUNT,
};

/* How well `companion` fits as the name of a RAW file, a video or a sidecar of `subject`. */
enum name_match name_match(struct arena *a, const char *subject, const char *companion);

/* Whether the sidecar spells out the other's whole name, as IMG.jpg.xmp does. */
bool name_is_sidecar_of(struct arena *a, const char *sidecar, const char *other);

/* Whether the ending is that of a video format in which no camera writes a Live Photo. */
bool name_is_film(struct arena *a, const char *name);
