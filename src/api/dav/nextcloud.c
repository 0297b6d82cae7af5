/* What Nextcloud's apps ask for before they upload: the server's status, a sign-in, the account and
 * the capabilities. The answers have the fields that those apps cannot do without. */
#include "api/core/admission.h"
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/dav/dav.h"
#include "app/accounts/devices.h"
#include "app/ingest/quota.h"
#include "base/id.h"
#include "http/fields.h"
#include "store/db/database_size.h"

/* The apps refuse a server whose version they think too old. This is no claim to its features. */
#define MAJOR_VERSION 32
#define VERSION "32.0.0"

#define APP_NAME_MAX_BYTES 100
#define POLL_SECONDS 60
#define UNLIMITED (-3) /* Nextcloud's number for an account without a quota */

bool handle_nextcloud_status(struct request *r, UNUSED struct err *e) {
    /* clang-format off */
    return reply_json(r, 200, json_pack("{sb sb sb ss ss ss ss sb}",
        "installed", true,
        "maintenance", false,
        "needsDbUpgrade", false,
        "version", VERSION ".0",
        "versionstring", VERSION,
        "edition", "",
        "productname", "Sleetgarden",
        "extendedSupport", false));
    /* clang-format on */
}

/* On any other answer, the Android app takes the network for a captive portal and uploads nothing.
 */
bool handle_nextcloud_ping(struct request *r, UNUSED struct err *e) {
    return reply_empty(r, 204);
}

/* The apps find out here whether their password works. */
bool handle_nextcloud_dav_root(struct request *r, UNUSED struct err *e) {
    return reply_text(r, "text/plain", "This is a WebDAV server. Open it in a WebDAV app.\n");
}

bool handle_nextcloud_login_start(struct request *r, UNUSED struct err *e) {
    const char *secret = secret_new(r->arena, "");
    const char *agent = http_header(r->http, "User-Agent");
    const char *name = text_repair(r->arena, agent ? agent : "", APP_NAME_MAX_BYTES);
    const char *endpoint = arena_printf(r->arena, "%s/index.php/login/v2/poll", r->client.base_url);
    const char *page = arena_printf(r->arena, "%s/app/connect?flow=%s&name=%s", r->client.base_url,
                                    secret_hash(r->arena, secret), http_encode(r->arena, name));
    return reply_json(
        r, 200,
        json_pack("{s{ss ss} ss}", "poll", "token", secret, "endpoint", endpoint, "login", page));
}

/* Android sends the flow's secret as a form, and iOS in the query. */
static const char *login_secret(struct request *r) {
    const char *secret = query_text(r, "token");
    if (!secret && r->text.bytes) secret = http_query_value(r->arena, r->text.bytes, "token");
    return secret ? secret : "";
}

/* Keeps the polls that find nothing away from the writer. */
bool handle_nextcloud_login_check(struct request *r, struct err *e) {
    return device_login_check(r->db, login_secret(r), e);
}

/* The app is not signed in yet, so the new token is charged here to the account that approved it.
 */
bool handle_nextcloud_login_finish(struct request *r, struct err *e) {
    struct user user;
    const char *password = NULL;
    int64_t pages = 0;
    r->cause.actor_name = "(approved app)";
    return database_pages_in_use(r->db, &pages, e) &&
           device_login_finish(r->db, login_secret(r), &user, &password, e) &&
           admission_charge_rows(r, &user, pages, e) &&
           reply_json(r, 200,
                      json_pack("{ss ss ss}", "server", r->client.base_url, "loginName", user.name,
                                "appPassword", password));
}

static bool reply_ocs(struct request *r, json_t *data) {
    int code = text_equal(r->params[0], "v1.php") ? 100 : 200;
    return reply_json(r, 200,
                      json_pack("{s{s{ss si ss} so}}", "ocs", "meta", "status", "ok", "statuscode",
                                code, "message", "OK", "data", data));
}

bool handle_nextcloud_capabilities(struct request *r, UNUSED struct err *e) {
    /* clang-format off */
    return reply_ocs(r, json_pack("{s{si si si ss ss sb} s{s{si} s{ss} s{sb sb sb} s{s[s] ss}}}",
        "version",
            "major", MAJOR_VERSION, "minor", 0, "micro", 0, "string", VERSION, "edition", "",
            "extendedSupport", false,
        "capabilities",
            "core", "pollinterval", POLL_SECONDS,
            "dav", "chunking", "1.0",
            "files", "bigfilechunking", true, "undelete", false, "versioning", false,
            "checksums", "supportedTypes", "SHA1", "preferredUploadType", "SHA1"));
    /* clang-format on */
}

bool handle_nextcloud_user(struct request *r, struct err *e) {
    const struct user *user = &r->caller.user;
    int64_t used = 0;
    if (!quota_used_bytes(r->db, user, &used, e)) return false;
    bool has_quota = user->quota_bytes != NO_QUOTA;
    int64_t left = has_quota ? LARGER(user->quota_bytes - used, 0) : UNLIMITED;
    int64_t total = has_quota ? user->quota_bytes : UNLIMITED;

    /* clang-format off */
    return reply_ocs(r, json_pack("{ss ss ss sb s{sI sI sI sI sf}}",
        "id", user->name,
        "displayname", user->name,
        "display-name", user->name,
        "enabled", true,
        "quota",
            "free", (json_int_t)left, "used", (json_int_t)used, "total", (json_int_t)total,
            "quota", (json_int_t)total, "relative", total > 0 ? 100.0 * (double)used / (double)total : 0.0));
    /* clang-format on */
}

/* An app trades the password of a QR code for an "app password" here. That one is a token already,
 * so it gets the same back. The account's own password never gets this far, so there is no way
 * around the second factor. Android asks for JSON, and iOS reads XML. */
bool handle_nextcloud_app_password(struct request *r, struct err *e) {
    const char *token = http_basic_password(r->arena, http_header(r->http, "Authorization"));
    if (!token) return fail(e, ERR_INVALID, "Give a token as the password of HTTP Basic.");
    if (text_equal(query_text(r, "format"), "json"))
        return reply_ocs(r, json_pack("{ss}", "apppassword", token));
    buffer_printf(&r->reply.body,
                  DAV_XML_HEAD "<ocs><meta><status>ok</status><statuscode>200</statuscode></meta>"
                               "<data><apppassword>%s</apppassword></data></ocs>\n",
                  token);
    return reply_text(r, DAV_XML_TYPE, NULL);
}

bool handle_nextcloud_sign_out(struct request *r, struct err *e) {
    return device_remove_itself(r->db, r->caller.secret_hash, e) && reply_ocs(r, json_array());
}
