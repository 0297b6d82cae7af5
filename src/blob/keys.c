#include <string.h>

#include "base/digest.h"
#include "base/text.h"
#include "blob/blobs.h"

char *blob_key_of_upload(struct arena *a, const char *upload_id) {
    return arena_printf(a, "quarantine/%s", upload_id);
}

char *blob_key_of_original(struct arena *a, const char *sha256) {
    return arena_printf(a, "originals/%.2s/%.2s/%s", sha256, sha256 + 2, sha256);
}

/* The owner is part of it, so that no key tells whether someone else has the same bytes. */
char *blob_key_of_thumbnail(struct arena *a, const struct version *v, enum variant variant,
                            int64_t revision) {
    const char *source = arena_printf(a, "%s %s %s %lld", v->photo.owner_id, v->sha256,
                                      variant_names[variant], (long long)revision);
    struct hash key = sha256_of(source, strlen(source));
    return arena_printf(a, "thumbs/%.2s/%.2s/%s.webp", key.hex, key.hex + 2, key.hex);
}

bool blob_is_in_quarantine(const char *key) {
    return text_after(key, "quarantine/");
}
