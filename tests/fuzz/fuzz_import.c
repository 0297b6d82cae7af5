/* What `import` parses: JSON sidecars, iCloud's lists, and the names of a Takeout. */
/* Runs on: sanitizers. */
#include <jansson.h>
#include <string.h>

#include "base/text.h"
#include "cmd/import/icloud_csv.h"
#include "cmd/import/magic.h"
#include "cmd/import/sidecar.h"
#include "cmd/import/takeout.h"
#include "fuzz.h"

static void check_object(const char *text) {
    if (!text) return;
    json_t *object = json_loads(text, 0, NULL);
    REQUIRE(json_object_size(object) > 0);
    json_decref(object);
}

static void check_sidecar(struct arena *a, const char *bytes, size_t size) {
    const struct sidecar *s = sidecar_parse(a, bytes, size);
    REQUIRE(!s->time.known || date_is_valid(&s->time));
    REQUIRE(!s->problem || (!s->values && !s->edits && !s->time.known && !s->title));
    REQUIRE(s->is_ours || (!s->edits && !s->files && !s->albums));
    check_object(s->values);
    check_object(s->edits);
}

static void check_list(struct arena *a, const char *bytes, size_t size) {
    const struct icloud_list *list = icloud_csv_parse(a, bytes, size);
    REQUIRE(list->kind != ICLOUD_NONE || (list->flaw && !list->rows));
    size_t count = 0;
    for (const struct icloud_row *row = list->rows; row; row = row->next) {
        REQUIRE(*row->name && ++count < size);
        REQUIRE(!row->time.known || (date_is_valid(&row->time) && row->time.is_utc));
    }
}

/* Any printable name comes back whole from a quoted field, in any of the spreadsheets' dialects. */
static void check_quoted_name(struct arena *a, const uint8_t *bytes, size_t size) {
    struct buffer name = {0};
    struct buffer csv = {0};
    char delimiter = ",;\t"[size % 3];
    buffer_printf(&csv, "%sfavorite%cimgName\r\nyes%c\"", size % 2 ? "\xef\xbb\xbf" : "", delimiter,
                  delimiter);
    for (size_t i = 0; i < SMALLER(size, 100); i++) {
        if (bytes[i] <= ' ' || bytes[i] > '~') continue;
        buffer_add(&name, &bytes[i], 1);
        buffer_add(&csv, &bytes[i], 1);
        if (bytes[i] == '"') ADD(&csv, "\"");
    }
    ADD(&name, ".jpg");
    ADD(&csv, ".jpg\"");
    const struct icloud_list *list = icloud_csv_parse(a, csv.bytes, csv.size);
    REQUIRE(!list->flaw && list->rows && !list->rows->next);
    REQUIRE(text_equal(list->rows->name, name.bytes) && list->rows->is_favourite);
    buffer_release(&name);
    buffer_release(&csv);
}

static bool is_sought(void *sought, const char *sidecar_name, UNUSED bool is_vague) {
    return text_equal(sidecar_name, sought);
}

static void check_name(struct arena *a, const char *name) {
    struct takeout_name parts = takeout_split(a, name);
    REQUIRE(text_equal(arena_printf(a, "%s%s%s", parts.stem, parts.counter, parts.ending), name));
    REQUIRE(!*name || takeout_find_sidecar(a, name, is_sought, arena_printf(a, "%s.json", name)));
    REQUIRE(takeout_has_year(arena_printf(a, "%s 2011", name)));
}

static void check(const uint8_t *bytes, size_t size) {
    struct arena arena = {0};
    check_sidecar(&arena, (const char *)bytes, size);
    check_list(&arena, (const char *)bytes, size);
    check_quoted_name(&arena, bytes, size);
    check_name(&arena, arena_copy(&arena, bytes, SMALLER(size, 100)));
    REQUIRE(!magic_is_media((const char *)bytes, size) || size >= 2);
    arena_release(&arena);
}

static void add_seeds(void) {
    SEED("a\",imgName,b,c,d"); /* a quoted name that looks like a header */
    SEED("{\"title\":\"a.jpg\",\"description\":\"Kites\",\"archived\":true,"
         "\"photoTakenTime\":{\"timestamp\":\"1311076800\"},\"people\":[{\"name\":\"Ann\"}],"
         "\"geoData\":{\"latitude\":-12.5,\"longitude\":45}}");
    SEED("{\"sleetgarden\":1,\"filename\":\"a.jpg\",\"tags\":[\"a/b\"],\"rating\":5,"
         "\"takenAt\":\"1987-06-01T00:00:00\",\"datePrecision\":\"month\",\"edited\":[\"rating\"],"
         "\"albums\":[\"Rome\"],\"companions\":{\"a.mov\":\"00\"},\"xmp\":{\"a.jpg.xmp\":\"00\"}}");
    SEED("imgName,favorite,hidden,deleted,originalCreationDate\n"
         "IMG_1.JPG,yes,no,no,\"Friday May 5,2023 10:00 AM GMT\"\n");
    SEED("Images\r\nIMG_1.JPG\r\n\"a, b.jpg\"\r\n");
    SEED("IMG_5-edited(1).jpg");
}

const struct target target = {add_seeds, check, .rounds = 3000};
