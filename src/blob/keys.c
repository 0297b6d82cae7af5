/* Builds and recognises storage keys. blobs.h shows their forms. */
#include <string.h>

#include "base/digest.h"
#include "base/id.h"
#include "base/text.h"
#include "blob/blobs.h"

char *blob_key_of_upload(struct arena *a, const char *upload_id) {
    return arena_printf(a, "quarantine/%s", upload_id);
}

char *blob_key_of_original(struct arena *a, const char *sha256) {
    return arena_printf(a, "originals/%.2s/%.2s/%s", sha256, sha256 + 2, sha256);
}

/* The owner is hashed into the key, so that no key reveals whether another account has the same
 * bytes. */
char *blob_key_of_derived(struct arena *a, const struct version *v, struct recipe recipe) {
    const char *source = arena_printf(a, "%s %s %s %lld", v->photo.owner_id, v->sha256, recipe.kind,
                                      (long long)recipe.revision);
    if (recipe.rotation) source = arena_printf(a, "%s %d", source, recipe.rotation);
    struct hash key = sha256_of(source, strlen(source));
    return arena_printf(a, "thumbs/%.2s/%.2s/%s.%s", key.hex, key.hex + 2, key.hex,
                        recipe.extension);
}

/* A cached file belongs to one version, so it can go with that version. */
char *blob_key_of_cached(struct arena *a, const struct version *v, struct recipe recipe) {
    const char *source = arena_printf(a, "%s %s %lld %d", v->upload_id, recipe.kind,
                                      (long long)recipe.revision, recipe.rotation);
    struct hash key = sha256_of(source, strlen(source));
    return arena_printf(a, "cache/%.2s/%s.%s", key.hex, key.hex, recipe.extension);
}

bool blob_is_cached(const char *key) {
    const char *name = strrchr(key, '/');
    return text_after(key, "cache/") && strspn(name + 1, "0123456789abcdef") == SHA256_DIGITS;
}

bool blob_is_in_quarantine(const char *key) {
    return text_after(key, "quarantine/");
}

bool blob_holds_upload(const char *key) {
    if (blob_is_in_quarantine(key)) return id_is_valid(strchr(key, '/') + 1);
    const char *slash = strrchr(key, '/');
    if (!slash || !text_is_hex(slash + 1, SHA256_DIGITS)) return false;
    struct arena arena = {0};
    bool is_original = text_equal(key, blob_key_of_original(&arena, slash + 1));
    arena_release(&arena);
    return is_original;
}
