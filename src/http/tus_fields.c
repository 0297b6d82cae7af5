#include "http/tus_fields.h"

#include <string.h>

#include "base/text.h"
#include "http/fields.h"

#define METADATA_MAX_BYTES 4096

bool tus_metadata_value(struct arena *a, const char *header, const char *key, const char **value,
                        struct err *e) {
    *value = NULL;
    if (header && strlen(header) > METADATA_MAX_BYTES) {
        return fail(e, ERR_INVALID, "Upload-Metadata may have at most %d bytes.",
                    METADATA_MAX_BYTES);
    }
    char *rest = arena_text(a, header);
    for (char *pair; (pair = strsep(&rest, ","));) {
        pair = text_trim(pair);
        const char *name = strsep(&pair, " ");
        size_t size = 0;
        const char *decoded = http_decode_base64(a, pair ? text_trim(pair) : "", &size);
        if (!decoded)
            return fail(e, ERR_INVALID, "In Upload-Metadata, \"%.40s\" is not followed by base64.",
                        name);
        if (!text_equal(name, key)) continue;
        if (*value) return fail(e, ERR_INVALID, "Upload-Metadata has \"%s\" twice.", key);
        if (strlen(decoded) != size)
            return fail(e, ERR_INVALID, "In Upload-Metadata, \"%s\" holds a NUL.", key);
        *value = decoded;
    }
    return true;
}

bool tus_checksum_parse(struct arena *a, const char *header, const char **algorithm,
                        const char **hex, struct err *e) {
    char *rest = arena_text(a, header);
    *algorithm = strsep(&rest, " ");
    size_t size = 0;
    const char *bytes = rest ? http_decode_base64(a, text_trim(rest), &size) : NULL;
    if (!bytes || size == 0)
        return fail(e, ERR_INVALID, "Upload-Checksum must be an algorithm, a space, and base64.");
    char *digits = arena_new(a, 2 * size + 1);
    text_to_hex(digits, bytes, size);
    *hex = digits;
    return true;
}
