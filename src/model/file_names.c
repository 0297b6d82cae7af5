#include "model/file_names.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/err.h"
#include "base/text.h"

#define EXTENSION_MAX_BYTES 16
#define STEM_MAX_BYTES 200 /* disks take 255 for the whole name */

struct taken_name {
    int64_t last_number; /* the number last given to a file that wanted this name */
    char folded[];
};

const char *file_name_extension(const char *name) {
    const char *dot = strrchr(name, '.');
    bool is_extension = dot && dot > name && dot[1] && strlen(dot) <= EXTENSION_MAX_BYTES;
    return is_extension ? dot : name + strlen(name);
}

/* Windows takes names such as CON and LPT1 for devices, whatever follows the first dot. */
static bool names_a_device(const char *name) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$"};
    char stem[9];
    text_copy(stem, SMALLER(strcspn(name, ".") + 1, sizeof stem), name);
    text_lower(text_trim(stem));
    bool is_port = (text_after(stem, "com") || text_after(stem, "lpt")) && strlen(stem) == 4;
    return (is_port && stem[3] >= '0' && stem[3] <= '9') ||
           text_index(stem, devices, COUNT(devices)) >= 0;
}

/* A dot at the start would hide the file, and Windows drops dots and spaces at the end. */
char *file_name_safe(struct arena *a, const char *wanted_name) {
    char *name = text_trim(text_repair(a, wanted_name, 3 * strlen(wanted_name)));
    size_t length = strlen(name);
    for (size_t i = 0; i < length; i++) {
        bool is_outer_dot = name[i] == '.' && (i == 0 || i == length - 1);
        if (is_outer_dot || strchr("/\\:*?\"<>|", name[i])) name[i] = '_';
    }
    return length == 0 || names_a_device(name) ? arena_printf(a, "_%s", name) : name;
}

static int compare(const void *a, const void *b) {
    return strcmp(((const struct taken_name *)a)->folded, ((const struct taken_name *)b)->folded);
}

/* Finds the name, or adds it with a last_number of 0. */
static struct taken_name *look_up(struct file_names *names, const char *name) {
    char *folded = (char *)utf8proc_NFKC_Casefold((const uint8_t *)name);
    if (!folded) die("cannot fold a file's name");
    size_t size = strlen(folded) + 1;
    struct taken_name *wanted = heap_new(sizeof *wanted + size);
    memcpy(wanted->folded, folded, size);
    free(folded);

    struct taken_name **found = tsearch(wanted, &names->taken, compare);
    if (!found) die("cannot note a file's name");
    if (*found != wanted) free(wanted);
    return *found;
}

char *file_names_take(struct file_names *names, struct arena *a, const char *wanted_name,
                      int64_t *number) {
    char *safe = file_name_safe(a, wanted_name);
    const char *extension = file_name_extension(safe);
    char *stem =
        text_trim(text_repair(a, arena_copy(a, safe, (size_t)(extension - safe)), STEM_MAX_BYTES));
    char *name = arena_printf(a, "%s%s", stem, extension);

    struct taken_name *plain = look_up(names, name);
    for (*number = LARGER(*number, plain->last_number + 1); *number > 1; ++*number) {
        name = arena_printf(a, "%s (%lld)%s", stem, (long long)*number, extension);
        struct taken_name *numbered = look_up(names, name);
        if (numbered->last_number > 0) continue;
        numbered->last_number = 1;
        break;
    }
    plain->last_number = *number;
    return name;
}

void file_names_release(struct file_names *names) {
    tdestroy(names->taken, free);
    names->taken = NULL;
}
