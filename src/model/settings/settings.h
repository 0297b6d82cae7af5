/* The server's settings. One table, in settings.c, defines them for the config file, the
 * environment, --set and the manual. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/err.h"
#include "base/log.h"
#include "model/address.h"
#include "model/retention.h"
#include "model/retry.h"

#define SETTING_AUTO (-1) /* "auto"; cmd/ puts a value in its place before anything starts */
#define SETTING_NEVER INT64_MAX
#define SETTING_LIST_MAX 16
#define SETTINGS_MAX 128

struct networks {
    size_t count;
    struct network items[SETTING_LIST_MAX];
};

struct folders {
    const char *paths[SETTING_LIST_MAX + 1]; /* ends with NULL */
};

struct origins {
    size_t count;
    const char *items[SETTING_LIST_MAX];
};

enum transcode { TRANSCODE_AUTO, TRANSCODE_ON_DEMAND, TRANSCODE_NEVER };
enum ocr_mode { OCR_AUTO, OCR_ALWAYS, OCR_NEVER };

#define OCR_LANGUAGES_MAX 8

struct languages {
    size_t count; /* 0 for those that are installed */
    const char *items[OCR_LANGUAGES_MAX];
};

struct tile_source {
    const char *url;    /* a template, or NULL for the built-in map */
    const char *origin; /* as a Content-Security-Policy names it; NULL for the page's own */
};

/* Text that is not set is NULL. */
struct settings {
    struct arena arena;
    const char *data;
    const char *marker_dir;

    struct endpoint listen;
    const char *public_url; /* without a closing slash */
    struct networks trusted_proxies;
    struct origins cors_origins;
    int64_t max_connections;
    int64_t client_timeout_ms;
    int64_t rate_limit;
    int64_t rate_burst;

    const char *oidc_issuer; /* without a closing slash */
    const char *oidc_client_id;
    const char *oidc_client_secret;

    int64_t max_post_bytes;
    int64_t max_upload_bytes;
    int64_t max_open_uploads;
    int64_t min_free_bytes;
    int64_t cache_bytes; /* stays SETTING_AUTO, since that follows the free space */
    int64_t max_pixels;
    int64_t max_side;
    int64_t max_frames;

    int64_t workers;
    int64_t render_memory_bytes;
    int64_t render_timeout_ms;
    int64_t scan_timeout_ms;
    int64_t scanner_idle_ms;
    struct folders signature_dirs;
    bool require_official_signatures;
    bool allow_unconfined;
    enum transcode transcode;
    enum ocr_mode ocr;
    struct languages ocr_languages;

    const char *watch_dir;
    int64_t watch_settle_ms;
    int64_t watch_every_ms;

    int64_t lease_ms;
    struct delays retry_delays;
    struct delays delivery_retry_delays;
    int64_t upload_url_ttl_ms;
    int64_t finalize_grace_ms;
    int64_t upload_expiry_ms;
    int64_t reconcile_every_ms;
    int64_t trash_retention_ms;

    enum log_level log_level;
    const char *alert_url;
    const char *redis_url;
    const char *cdn_url;
    const char *cdn_secret;
    struct tile_source map_tiles;
    const char *map_credit;
    const char *backup_dir;
    struct retention backup_keep;

    const char *s3_url;
    const char *s3_region;
    const char *s3_access_key;
    const char *s3_secret_key;
    const char *s3_passphrase;
    bool s3_encrypt;
    int64_t local_originals_bytes; /* SETTING_NEVER for "all" */

    bool is_given[SETTINGS_MAX]; /* for each row of the table, whether it was set from outside */
};

struct setting {
    const char *key;
    const struct setting_type *type;
    size_t offset;
    const char *fallback;
    const char *help;
};
extern const struct setting setting_table[]; /* Ends with a NULL key. */

void settings_open(struct settings *s); /* The defaults. */
void settings_close(struct settings *s);

/* Case, and dashes for underscores, do not matter in the key. The key of a secret may have "_file"
 * added, and the value then names a file that holds it. */
MUST_USE bool settings_set(struct settings *s, const char *key, const char *value, struct err *e);

/* Each stops at the first error, whose message names the file and line, or the variable. */
MUST_USE bool settings_read_file(struct settings *s, const char *path, struct err *e);
MUST_USE bool settings_read_environment(struct settings *s, char *const *variables, struct err *e);
