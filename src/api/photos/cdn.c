/* The CDN serves anyone who has a URL, so each URL carries a signature and cannot be guessed. This
 * server answers the route only for the CDN, which sends cdn_secret. That secret is checked here,
 * and is not a credential for any other route. */
#include "api/photos/cdn.h"

#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/downloads.h"
#include "app/sharing/access.h"
#include "base/id.h"
#include "model/edits/rotation.h"
#include "store/photos/photos.h"

#define SECRET_HEADER "X-CDN-Secret"
#define SIGNATURE_DIGITS 32

/* The signature covers the thumbnail's storage key, so the name changes when the picture does. */
static const char *file_name(struct arena *a, const char *secret, const struct version *v,
                             enum variant variant) {
    const char *claim = arena_printf(a, "%s %s", v->photo.id,
                                     blob_key_of_derived(a, v, shown_thumbnail_recipe(v, variant)));
    return arena_printf(a, "%.*s-%s.webp", SIGNATURE_DIGITS, secret_sign(a, secret, claim),
                        variant_names[variant]);
}

/* Photos in the trash are served directly, so that the CDN does not cache them just before a purge.
 */
static bool is_published(const struct version *v) {
    return version_shows_thumbnails(v) && !v->photo.deleted_ms;
}

/* Whoever has the URL can see the thumbnail, so a token that may only upload does not get it. */
const char *cdn_thumbnail_url(struct request *r, const struct version *v, enum variant variant) {
    const struct settings *settings = r->settings;
    bool may_have = access_is_owner(&r->caller.viewer, v) && (r->caller.permissions & MAY_READ);
    if (!settings->cdn_url || !is_published(v) || !may_have) return NULL;
    return arena_printf(r->arena, "%s/cdn/%s/%s", settings->cdn_url, v->photo.id,
                        file_name(r->arena, settings->cdn_secret, v, variant));
}

bool handle_cdn_check_secret(struct request *r, struct err *e) {
    if (!r->settings->cdn_url) return fail(e, ERR_NOT_FOUND, "This server has no cdn_url.");
    return secret_equal(http_header(r->http, SECRET_HEADER), r->settings->cdn_secret) ||
           fail(e, ERR_DENIED,
                "Only the CDN may ask here. It must send cdn_secret in " SECRET_HEADER ".");
}

/* The variant that a file name ends in, as in "...-m.webp". A name that ends in none of them gives
 * the last variant, and then fails the check of its signature. */
static enum variant variant_in_name(struct arena *a, const char *name) {
    enum variant variant = 0;
    while (variant + 1 < VARIANT_COUNT &&
           !text_ends_with(name, arena_printf(a, "-%s.webp", variant_names[variant]))) {
        variant++;
    }
    return variant;
}

bool handle_cdn_thumbnail(struct request *r, struct err *e) {
    struct stored_thumbnail thumbnail;
    const struct version *v = &thumbnail.version;
    enum variant variant = variant_in_name(r->arena, r->params[1]);
    if (!allow_missing(photos_find_thumbnail(r->db, r->params[0], variant, &thumbnail, e), e))
        return false;

    if (thumbnail.blob.key && is_published(v) &&
        secret_equal(r->params[1], file_name(r->arena, r->settings->cdn_secret, v, variant))) {
        reply_header(r, "Cross-Origin-Resource-Policy", "cross-origin");
        return reply_thumbnail(r, &thumbnail, variant, "public, max-age=31536000, immutable", e);
    }
    return fail(e, ERR_NOT_FOUND, "There is no such thumbnail.");
}
