/* The routes of the page that connects a phone. A device is revoked like any token. */
#include "app/accounts/devices.h"

#include "api/core/params.h"
#include "api/core/qr_code.h"
#include "api/core/reply.h"
#include "api/handlers.h"

bool handle_device_list(struct request *r, struct err *e) {
    struct page page;
    return query_paging(r, &page, e) && tokens_list_devices(r->db, r->caller.user.key, &page, e) &&
           reply_page(r, &page);
}

static bool parse_name(struct request *r, const char **name, struct err *e) {
    return body_needs_nonblank(r, "name", name, e) &&
           body_title(r, "name", TOKEN_NAME_MAX_BYTES, name, e);
}

bool handle_device_create(struct request *r, struct err *e) {
    const struct user *user = &r->caller.user;
    struct token token = {0};
    const char *password = NULL;
    if (!parse_name(r, &token.name, e) || !device_add(r->db, user, &token, &password, e))
        return false;

    /* Nextcloud's iOS app needs the three parts in this order, and decodes none of them. */
    const char *url = arena_printf(r->arena, "nc://login/user:%s&password:%s&server:%s", user->name,
                                   password, r->client.base_url);
    struct buffer svg = {0};
    r->reply.secret_field = "login";
    bool ok =
        qr_code_draw(&svg, url, e) &&
        reply_data(r, 201,
                   json_pack("{ss ss s{ss ss ss ss ss%}}", "id", token.id, "name", token.name,
                             "login", "server", r->client.base_url, "username", user->name,
                             "password", password, "url", url, "qrCodeSvg", svg.bytes, svg.size));
    buffer_release(&svg);
    return ok;
}

bool handle_device_approve(struct request *r, struct err *e) {
    const char *flow = NULL;
    const char *name = NULL;
    return body_needs_text(r, "flow", &flow, e) && parse_name(r, &name, e) &&
           device_login_approve(r->db, &r->caller.user, flow, name, e) && reply_empty(r, 204);
}
