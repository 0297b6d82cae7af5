#include "model/settings/settings.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "model/settings/types.h"

#define AT(field) offsetof(struct settings, field)

/* clang-format off */
const struct setting setting_table[] = {
    {"data", &a_text, AT(data), "none",
     "The data folder; `--data` sets it too. Without it, `$XDG_DATA_HOME/sleetgarden`."},
    {"marker_dir", &a_text, AT(marker_dir), "/var/lib/sleetgarden-markers",
     "If this folder exists, its owner's libraries are noted there, and one that vanishes is not started anew."},
    {"listen", &an_endpoint, AT(listen), "127.0.0.1:8420",
     "Address and port. `0.0.0.0:8420` lets other devices in; port 0 takes a free one."},
    {"public_url", &an_origin, AT(public_url), "none",
     "The address that people use, for links. Without it, each request's own host."},
    {"trusted_proxies", &some_networks, AT(trusted_proxies), "none",
     "Addresses or networks whose `X-Forwarded-For`, `-Proto` and `-Host` count."},
    {"cors_origins", &some_origins, AT(cors_origins), "none",
     "Other sites whose pages may call the API with a token, like `https://blog.example.org`."},
    {"oidc_issuer", &a_base_url, AT(oidc_issuer), "none",
     "An OpenID Connect provider through which people may sign in. It needs `oidc_client_id`."},
    {"oidc_client_id", &a_text, AT(oidc_client_id), "none", "This server's name at that provider."},
    {"oidc_client_secret", &a_secret, AT(oidc_client_secret), "none",
     "Its secret there. A public client has none."},
    {"max_connections", &a_count, AT(max_connections), "8192",
     "Open connections; fewer if the limit on descriptors is low. Idle ones make room, then those that have stalled for a second."},
    {"client_timeout", &a_duration, AT(client_timeout_ms), "30s",
     "For a request's headers, and for each 4 KiB of a body. Twice that between requests."},
    {"max_post", &a_size, AT(max_post_bytes), "25M", "One file through `POST /photos`."},
    {"max_upload", &a_size, AT(max_upload_bytes), "16G", "One file that is uploaded in any other way."},
    {"max_open_uploads", &a_count, AT(max_open_uploads), "1000",
     "Reserved and resumable uploads that one account may have unfinished."},
    {"min_free", &a_size_or_zero, AT(min_free_bytes), "512M",
     "Uploads that would leave less free disk space get 507. `backup` leaves as much free on its disk."},
    {"cache_size", &a_size_or_auto, AT(cache_bytes), "auto",
     "Disk space for previews and for originals fetched from the bucket; the least recently used go first. `auto` is a tenth of what is free above `min_free`, and at most 10 GiB."},
    {"max_pixels", &a_count, AT(max_pixels), "268435456", "Width times height of a picture."},
    {"max_side", &a_count, AT(max_side), "65535", "Width or height of a picture."},
    {"max_frames", &a_count, AT(max_frames), "5000", "Frames of an animation."},
    {"workers", &a_count_or_auto, AT(workers), "auto",
     "Scans at once, and renders at once; one large file may be scanned besides. While slow jobs hold them all, two more may run for other senders. `auto` is the number of cores."},
    {"render_memory", &a_size_or_auto, AT(render_memory_bytes), "auto",
     "For all renders together. While one sender holds it, others may use a quarter more, and at least 128 MiB. `auto` is half of what the scanner leaves of the machine or cgroup."},
    {"render_timeout", &a_duration, AT(render_timeout_ms), "50s", "For one render."},
    {"transcode", &a_transcode_mode, AT(transcode), "auto",
     "`auto` makes a playback copy of each video that not every browser plays; `on_demand` only once it is opened; or `never`."},
    {"ocr", &an_ocr_mode, AT(ocr), "auto",
     "`auto` has Tesseract read screenshots, scanned PDFs and pictures that look as if they hold text; `always` every picture; or `never`."},
    {"ocr_languages", &some_languages, AT(ocr_languages), "auto",
     "Up to 8 of Tesseract's languages, like `eng,deu`. Each makes reading slower. `auto` is those that are installed."},
    {"scan_timeout", &a_duration, AT(scan_timeout_ms), "5m",
     "For each GiB of one scan, and at least that."},
    {"scanner_idle", &a_duration_or_auto, AT(scanner_idle_ms), "auto",
     "The scanner frees its memory after this long without work. `auto` is `15m` under 4 GiB of memory, else `never`."},
    {"signature_dirs", &some_folders, AT(signature_dirs), "/var/lib/clamav",
     "Folders of ClamAV signatures. The built-in baseline always loads too."},
    {"require_official_signatures", &a_switch, AT(require_official_signatures), "false",
     "Photos wait in quarantine until ClamAV's official database is there."},
    {"allow_unconfined", &a_switch, AT(allow_unconfined), "false",
     "Start even where the workers cannot use seccomp."},
    {"lease", &a_duration, AT(lease_ms), "60s",
     "A job that is not renewed for this long is given to another attempt."},
    {"retry_delays", &some_delays, AT(retry_delays), "30s,2m",
     "Waits after a scan or render fails for a transient cause, each plus up to 20%."},
    {"upload_url_ttl", &a_duration, AT(upload_url_ttl_ms), "15m",
     "How long a signed upload URL works."},
    {"finalize_grace", &a_duration_or_zero, AT(finalize_grace_ms), "10m",
     "After this, the reconciler commits a transferred upload that nobody finalized."},
    {"upload_expiry", &a_duration, AT(upload_expiry_ms), "24h",
     "An unfinished upload expires once no bytes have come for this long."},
    {"trash_retention", &a_duration_or_zero, AT(trash_retention_ms), "30d",
     "Photos are purged after this long in the trash. With 0, only by hand."},
    {"reconcile_every", &a_duration, AT(reconcile_every_ms), "1m",
     "The time between the reconciler's batches."},
    {"watch_dir", &a_text, AT(watch_dir), "none",
     "A folder with a subfolder for each account's name. Files that appear there are taken in."},
    {"watch_settle", &a_duration, AT(watch_settle_ms), "10s",
     "How long a watched file must stay the same before it is read."},
    {"watch_every", &a_duration, AT(watch_every_ms), "5m",
     "The longest time between two scans of `watch_dir`."},
    {"rate_limit", &a_count_or_zero, AT(rate_limit), "100",
     "API requests a second for each token, session or address, and for each of reading, uploading and other changes. 0 is off."},
    {"rate_burst", &a_count, AT(rate_burst), "1000",
     "How many of those may come at once."},
    {"delivery_retry_delays", &some_delays, AT(delivery_retry_delays), "5s,15s,45s,2m,5m,30m,2h,5h,10h,14h,20h,24h",
     "Waits after a live receiver refuses an event, each plus up to 20%."},
    {"backup_dir", &a_text, AT(backup_dir), "none",
     "Where `backup` writes. Once it is set, two days without a backup raise an alert."},
    {"backup_keep", &a_retention, AT(backup_keep), "2d,14,8,12",
     "Which snapshots `backup` and the replica keep: all of that last period, then one each for so many days, weeks and months."},
    {"s3_url", &a_url, AT(s3_url), "none",
     "An S3 bucket that gets an encrypted copy of the library, as `https://host/bucket` or `https://host/bucket/folder`."},
    {"s3_region", &a_text, AT(s3_region), "us-east-1", "The bucket's region."},
    {"s3_access_key", &a_secret, AT(s3_access_key), "none", "The id of the store's access key."},
    {"s3_secret_key", &a_secret, AT(s3_secret_key), "none", "The secret of that access key."},
    {"s3_passphrase", &a_secret, AT(s3_passphrase), "none",
     "Encrypts everything in the bucket. Nothing can be restored without it, so keep a copy elsewhere."},
    {"s3_encrypt", &a_switch, AT(s3_encrypt), "true",
     "With `false`, the bucket is not encrypted, and needs no passphrase."},
    {"local_originals", &a_size_or_all, AT(local_originals_bytes), "all",
     "With a size, the least recently used originals beyond it leave the disk once they are safe in the bucket."},
    {"alert_url", &a_url, AT(alert_url), "none",
     "Where the operator is paged: ntfy, Gotify, a plain webhook or mail."},
    {"redis_url", &a_url, AT(redis_url), "none",
     "A Redis server whose stream gets every event."},
    {"cdn_url", &an_origin, AT(cdn_url), "none",
     "A CDN that caches thumbnails for a year, deleted ones too. It needs `cdn_secret`."},
    {"cdn_secret", &a_secret, AT(cdn_secret), "none",
     "What the CDN sends in `X-CDN-Secret`. It also signs the URLs, so make it long and random."},
    {"map_tiles", &a_tile_source, AT(map_tiles), "none",
     "A tile server for the map, like `https://tile.example.org/{z}/{x}/{y}.png`. Without one, the page contacts no other host."},
    {"map_credit", &a_text, AT(map_credit), "Map data from OpenStreetMap contributors",
     "The credit that the map shows for `map_tiles`."},
    {"log_level", &a_log_level, AT(log_level), "info", "`debug`, `info`, `warn` or `error`."},

    {0},
};
/* clang-format on */

_Static_assert(COUNT(setting_table) <= SETTINGS_MAX, "is_given has a place for each row");

#define FILE_SUFFIX "_file"
#define SECRET_MAX_BYTES 4096

static bool apply(struct settings *s, const struct setting *setting, const char *value) {
    return setting->type->parse(&s->arena, value, (char *)s + setting->offset);
}

void settings_open(struct settings *s) {
    *s = (struct settings){0};
    for (const struct setting *setting = setting_table; setting->key; setting++) {
        if (!apply(s, setting, setting->fallback)) die("bad default for %s", setting->key);
    }
}

void settings_close(struct settings *s) {
    arena_release(&s->arena);
}

static const struct setting *nearest_setting(const char *key) {
    const struct setting *nearest = setting_table;
    for (const struct setting *setting = setting_table; setting->key; setting++) {
        if (text_distance(key, setting->key) < text_distance(key, nearest->key)) nearest = setting;
    }
    return nearest;
}

/* The row of the secret whose key, with FILE_SUFFIX added, is `name`; else NULL. */
static const struct setting *secret_of_file_key(const char *name) {
    for (const struct setting *setting = setting_table; setting->key; setting++) {
        if (setting->type == &a_secret && text_equal(text_after(name, setting->key), FILE_SUFFIX))
            return setting;
    }
    return NULL;
}

/* An empty file is refused, because it would switch off whatever the secret protects. */
static bool read_secret(struct settings *s, const char *key, const char *path, const char **secret,
                        struct err *e) {
    const char *shown = text_repair(&s->arena, path, 200);
    FILE *file = fopen(path, "re");
    if (!file) return fail_errno(e, "%s: cannot open %s", key, shown);
    char *text = arena_new(&s->arena, SECRET_MAX_BYTES + 2);
    size_t size = fread(text, 1, SECRET_MAX_BYTES + 1, file);
    bool is_read = !ferror(file) || fail_errno(e, "%s: cannot read %s", key, shown);
    fclose(file);
    if (!is_read) return false;

    bool is_whole = size <= SECRET_MAX_BYTES && strlen(text) == size;
    *secret = text_trim(text + (text_after(text, "\ufeff") ? strlen("\ufeff") : 0));
    if (is_whole && **secret && text_equal(*secret, text_repair(&s->arena, *secret, SIZE_MAX)))
        return true;
    return fail(e, ERR_INVALID, "%s: %s must hold one line of UTF-8 text, of up to %d bytes", key,
                shown, SECRET_MAX_BYTES);
}

bool settings_set(struct settings *s, const char *key, const char *value, struct err *e) {
    char *name = text_trim(text_repair(&s->arena, key, 60));
    for (char *at = name; *at; at++) *at = (char)(*at == '-' ? '_' : tolower((unsigned char)*at));

    const struct setting *secret = secret_of_file_key(name);
    const struct setting *setting = secret ? secret : nearest_setting(name);
    if (secret && !read_secret(s, name, text_trim(arena_text(&s->arena, value)), &value, e))
        return false;
    if (!secret && !text_equal(name, setting->key)) {
        return fail(e, ERR_INVALID, "there is no setting \"%s\"; the nearest is \"%s\"", name,
                    setting->key);
    }
    if (!apply(s, setting, text_trim(arena_text(&s->arena, value)))) {
        /* A URL may hold a password. */
        const char *shown = setting->type == &a_url ? "..." : text_repair(&s->arena, value, 80);
        return fail(e, ERR_INVALID, "%s is \"%s\", but must be %s", setting->key, shown,
                    setting->type->expected);
    }
    s->is_given[setting - setting_table] = true;
    return true;
}
