#include "cmd/import/takeout.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/text.h"

#define SAME_NAMES_MAX 20
#define DIGITS "0123456789"

/* clang-format off */
static const char *const edited[] = {
    "edited", "effects", "smile", "mix", "bearbeitet", "modifié", "modificato", "editado", "editada",
    "ha editado", "editat", "bewerkt", "edytowane", "redigeret", "redigert", "redigerad", "muokattu",
    "upraveno", "upravené", "szerkesztve", "düzenlendi", "измененный", "змінено", "編集済み",
    "已修改", "已編輯", "수정됨"};
/* clang-format on */

struct takeout_name takeout_split(struct arena *a, const char *name) {
    const char *dot = strrchr(name, '.');
    if (!dot || dot == name) dot = name + strlen(name);
    char *stem = arena_copy(a, name, (size_t)(dot - name));
    char *bracket = strrchr(stem, '(');
    size_t digits = bracket ? strspn(bracket + 1, DIGITS) : 0;
    if (digits == 0 || !text_equal(bracket + 1 + digits, ")")) {
        return (struct takeout_name){stem, "", dot};
    }
    const char *counter = arena_text(a, bracket);
    *bracket = '\0';
    return (struct takeout_name){stem, counter, dot};
}

static bool says_edited(const char *word, bool may_be_cut) {
    char *composed = (char *)utf8proc_NFC((const utf8proc_uint8_t *)word);
    bool does = false;
    for (size_t i = 0; composed && !does && i < COUNT(edited); i++) {
        does = text_equal_any_case(composed, edited[i]) ||
               (may_be_cut && text_after(edited[i], composed));
    }
    free(composed);
    return does;
}

const char *takeout_unedited(struct arena *a, const char *name) {
    struct takeout_name parts = takeout_split(a, name);
    const char *dash = strrchr(parts.stem, '-');
    if (!dash || !says_edited(dash + 1, strlen(parts.stem) >= TAKEOUT_CUT)) return NULL;
    return arena_printf(a, "%.*s%s%s", (int)(dash - parts.stem), parts.stem, parts.counter,
                        parts.ending);
}

struct seeker {
    takeout_accept_fn *accept;
    void *context;
};

static bool try_name(struct seeker s, const char *start, size_t length, const char *counter,
                     bool is_vague) {
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s%s.json", (int)length, start, counter);
    return s.accept(s.context, name, is_vague);
}

static bool try_whole(struct arena *a, struct seeker s, const char *name, const char *counter,
                      bool is_vague) {
    const char *longest = arena_printf(a, "%s.supplemental-metadata", name);
    for (size_t length = strlen(longest); length >= strlen(name); length--) {
        if (try_name(s, longest, length, counter, is_vague)) return true;
    }
    return false;
}

/* Tries the names that Takeout has cut short. It cuts after TAKEOUT_CUT characters, which may be
 * any number of bytes from there on. Files whose names differ only after the cut have sidecars that
 * differ only by a counter. */
static bool try_cut(struct seeker s, const char *name, const char *counter) {
    for (size_t length = SMALLER(strlen(name), NAME_MAX); length-- > TAKEOUT_CUT;) {
        if (try_name(s, name, length, counter, true)) return true;
        for (int number = 1; !*counter && number < SAME_NAMES_MAX; number++) {
            char other[16];
            snprintf(other, sizeof other, "(%d)", number);
            if (try_name(s, name, length, other, true)) return true;
        }
    }
    return false;
}

bool takeout_find_sidecar(struct arena *a, const char *name, takeout_accept_fn *accept,
                          void *context) {
    struct seeker s = {accept, context};
    struct takeout_name parts = takeout_split(a, name);
    const char *plain = arena_printf(a, "%s%s", parts.stem, parts.ending);
    if (!*name) return false;
    return try_whole(a, s, name, "", false) ||
           (*parts.counter && *plain &&
            (try_whole(a, s, plain, parts.counter, false) || try_cut(s, plain, parts.counter))) ||
           try_cut(s, name, "") ||
           (*parts.stem && try_whole(a, s, parts.stem, parts.counter, true));
}

bool takeout_has_year(const char *name) {
    for (const char *at = name; *(at += strcspn(at, DIGITS)); at += strspn(at, DIGITS)) {
        if (strspn(at, DIGITS) == 4 && (*at == '1' || *at == '2')) return true;
    }
    return false;
}

bool takeout_is_year_title(const char *title) {
    static const char *const prefixes[] = {"Photos from ", "Fotos von ", "Photos de ", "Fotos de ",
                                           "Fotos del ",   "Foto del ",  "Foto's uit "};
    for (size_t i = 0; i < COUNT(prefixes); i++) {
        const char *year = text_after(title, prefixes[i]);
        if (year && fnmatch("[12][0-9][0-9][0-9]", year, 0) == 0) return true;
    }
    return false;
}
