/* The CDN serves anyone who has a URL, so each URL is signed. The origin serves only the CDN, whose
 * secret counts on this route alone: auth.c knows nothing of it. */
#include "api/photos/cdn.h"

#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/downloads.h"
#include "api/photos/views.h"
#include "app/sharing/access.h"
#include "base/id.h"
#include "store/photos/photos.h"

#define SECRET_HEADER "X-CDN-Secret"
#define SIGNATURE_DIGITS 32

/* The thumbnail's key changes with its contents. */
static const char *file_name(struct arena *a, const char *secret, const struct version *v,
                             enum variant variant) {
    const char *claim =
        arena_printf(a, "%s %s", v->photo.id, blob_key_of_thumbnail(a, v, variant, v->revision));
    return arena_printf(a, "%.*s-%s.webp", SIGNATURE_DIGITS, secret_sign(a, secret, claim),
                        variant_names[variant]);
}

/* The trash is looked at through the origin, so that nothing enters the cache on its way out. */
static bool is_published(const struct version *v) {
    return thumbnails_are_served(v) && !v->photo.deleted_ms;
}

/* The URL is the thumbnail itself, which a token that only uploads may not see. */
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

bool handle_cdn_thumbnail(struct request *r, struct err *e) {
    struct photo_view view;
    const struct version *v = &view.current;
    bool is_found = photos_find(r->db, r->params[0], ANY_OWNER, &view, e);
    if (!is_found && e->code != ERR_NOT_FOUND) return false;

    for (enum variant variant = 0; is_found && is_published(v) && variant < VARIANT_COUNT;
         variant++) {
        if (!secret_equal(r->params[1], file_name(r->arena, r->settings->cdn_secret, v, variant)))
            continue;
        reply_header(r, "Cross-Origin-Resource-Policy", "cross-origin");
        return reply_thumbnail(r, v, variant, "public, max-age=31536000, immutable", e);
    }
    return fail(e, ERR_NOT_FOUND, "There is no such thumbnail.");
}
