#include "model/settings/types.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "model/text/ocr.h"
#include "model/units.h"

#define COUNT_MAX 1000000000000LL

static bool is_none(const char *text) {
    return !*text || text_equal_any_case(text, "none");
}

static bool parse_auto(const char *text, void *field) {
    *(int64_t *)field = SETTING_AUTO;
    return text_equal_any_case(text, "auto");
}

static bool parse_text(struct arena *a, const char *text, void *field) {
    *(const char **)field = is_none(text) ? NULL : arena_text(a, text);
    return true;
}

static bool parse_url(struct arena *a, const char *text, void *field) {
    for (const char *at = text; *at; at++) {
        if (!isgraph((unsigned char)*at)) return false;
    }
    const char *rest = strstr(text, "://");
    return (is_none(text) || (rest && rest > text && rest[3])) && parse_text(a, text, field);
}

static bool parse_base_url(struct arena *a, const char *text, void *field) {
    size_t length = strlen(text) - text_ends_with(text, "/");
    return !strpbrk(text, "?#") && parse_url(a, arena_copy(a, text, length), field);
}

static bool parse_origin(struct arena *a, const char *text, void *field) {
    char *origin = text_lower(arena_text(a, text));
    if (text_ends_with(origin, "/")) origin[strlen(origin) - 1] = '\0';

    const char *host = text_after(origin, "https://");
    if (!host) host = text_after(origin, "http://");
    return (is_none(text) || (host && !strpbrk(host, "/?#@"))) && parse_url(a, origin, field);
}

/* The path needs a tile's three numbers, and may hold no placeholder that the page cannot fill. */
static bool is_tile_path(const char *path) {
    static const char *const known[] = {"{z}", "{x}", "{y}", "{-y}", "{r}", "{s}"};
    for (const char *at = path; *at; at++) {
        bool is_known = *at != '{';
        for (size_t i = 0; i < COUNT(known); i++) is_known |= text_after(at, known[i]) != NULL;
        if (!is_known || !isgraph((unsigned char)*at) || *at == '\\') return false;
    }
    return *path == '/' && strstr(path, "{z}") && strstr(path, "{x}") &&
           (strstr(path, "{y}") || strstr(path, "{-y}"));
}

/* The host goes into a header, so it may hold nothing but a name and a port. */
static bool parse_tile_source(struct arena *a, const char *text, void *field) {
    struct tile_source *tiles = field;
    *tiles = (struct tile_source){0};
    if (is_none(text)) return true;
    tiles->url = arena_text(a, text);

    const char *start = text_after(text, "https://");
    if (!start) start = text_after(text, "http://");
    if (!start) return is_tile_path(text) && text[1] != '/';
    const char *parent = text_after(start, "{s}.");
    const char *host = parent ? parent : start;
    size_t length = 0;
    while (isalnum((unsigned char)host[length]) || (host[length] && strchr(".-:", host[length])))
        length++;
    tiles->origin = arena_printf(a, "%.*s%s%.*s", (int)(start - text), text, parent ? "*." : "",
                                 (int)length, host);
    return isalnum((unsigned char)*host) && is_tile_path(host + length);
}

static bool parse_switch(UNUSED struct arena *a, const char *text, void *field) {
    return units_parse_switch(text, field);
}

static bool parse_transcode(struct arena *a, const char *text, void *field) {
    static const char *const names[] = {[TRANSCODE_AUTO] = "auto",
                                        [TRANSCODE_ON_DEMAND] = "on_demand",
                                        [TRANSCODE_NEVER] = "never"};
    int mode = text_index(text_lower(arena_text(a, text)), names, COUNT(names));
    if (mode >= 0) *(enum transcode *)field = (enum transcode)mode;
    return mode >= 0;
}

static bool parse_ocr_mode(struct arena *a, const char *text, void *field) {
    static const char *const names[] = {
        [OCR_AUTO] = "auto", [OCR_ALWAYS] = "always", [OCR_NEVER] = "never"};
    int mode = text_index(text_lower(arena_text(a, text)), names, COUNT(names));
    if (mode >= 0) *(enum ocr_mode *)field = (enum ocr_mode)mode;
    return mode >= 0;
}

/* Tesseract's own way to write a list, eng+deu, is taken too. */
static bool parse_languages(struct arena *a, const char *text, void *field) {
    struct languages *languages = field;
    languages->count = 0;
    if (!*text || text_equal_any_case(text, "auto")) return true;
    for (char *rest = arena_text(a, text); rest;) {
        const char *name = text_trim(strsep(&rest, ",+"));
        if (!language_name_is_valid(name) || languages->count == OCR_LANGUAGES_MAX) return false;
        languages->items[languages->count++] = name;
    }
    return true;
}

static bool parse_log_level(UNUSED struct arena *a, const char *text, void *field) {
    if (text_equal_any_case(text, "warning")) text = "warn";
    for (enum log_level level = 0; level < LOG_LEVEL_COUNT; level++) {
        *(enum log_level *)field = level;
        if (text_equal_any_case(text, log_level_names[level])) return true;
    }
    return false;
}

static bool parse_endpoint(UNUSED struct arena *a, const char *text, void *field) {
    return endpoint_parse(text, field);
}

static bool parse_count_or_zero(UNUSED struct arena *a, const char *text, void *field) {
    return text_to_count(text, field) && *(int64_t *)field <= COUNT_MAX;
}

static bool parse_count(struct arena *a, const char *text, void *field) {
    return parse_count_or_zero(a, text, field) && *(int64_t *)field > 0;
}

static bool parse_count_or_auto(struct arena *a, const char *text, void *field) {
    return parse_auto(text, field) || parse_count(a, text, field);
}

static bool parse_size_or_zero(UNUSED struct arena *a, const char *text, void *field) {
    return units_parse_size(text, field);
}

static bool parse_size(UNUSED struct arena *a, const char *text, void *field) {
    return units_parse_size(text, field) && *(int64_t *)field > 0;
}

static bool parse_size_or_auto(struct arena *a, const char *text, void *field) {
    return parse_auto(text, field) || parse_size(a, text, field);
}

static bool parse_size_or_all(struct arena *a, const char *text, void *field) {
    *(int64_t *)field = SETTING_NEVER;
    return text_equal_any_case(text, "all") || parse_size_or_zero(a, text, field);
}

static bool parse_duration_or_zero(UNUSED struct arena *a, const char *text, void *field) {
    return units_parse_duration(text, field);
}

static bool parse_duration(UNUSED struct arena *a, const char *text, void *field) {
    return units_parse_duration(text, field) && *(int64_t *)field > 0;
}

static bool parse_duration_or_auto(struct arena *a, const char *text, void *field) {
    *(int64_t *)field = SETTING_NEVER;
    return text_equal_any_case(text, "never") || parse_auto(text, field) ||
           parse_duration(a, text, field);
}

/* Splits a list into at most SETTING_LIST_MAX `items`, and sets *count to their number. */
static bool split(struct arena *a, const char *text, const char *separators, const char **items,
                  size_t *count) {
    *count = 0;
    char *rest = is_none(text) ? NULL : arena_text(a, text);
    for (char *item; (item = strsep(&rest, separators));) {
        item = text_trim(item);
        if (!*item) continue;
        if (*count == SETTING_LIST_MAX) return false;
        items[(*count)++] = item;
    }
    return true;
}

static bool parse_delays(struct arena *a, const char *text, void *field) {
    _Static_assert(RETRY_DELAYS_MAX >= SETTING_LIST_MAX, "every delay must fit");
    struct delays *delays = field;
    const char *items[SETTING_LIST_MAX];
    bool ok = split(a, text, ",", items, &delays->count);
    for (size_t i = 0; ok && i < delays->count; i++) {
        ok = units_parse_duration(items[i], &delays->ms[i]);
    }
    return ok;
}

static bool parse_networks(struct arena *a, const char *text, void *field) {
    struct networks *networks = field;
    const char *items[SETTING_LIST_MAX];
    bool ok = split(a, text, ", ", items, &networks->count);
    for (size_t i = 0; ok && i < networks->count; i++) {
        ok = network_parse(items[i], &networks->items[i]);
    }
    return ok;
}

/* Browsers leave the default port out of an origin. */
static bool parse_origins(struct arena *a, const char *text, void *field) {
    struct origins *origins = field;
    bool ok = split(a, text, ", ", origins->items, &origins->count);
    for (const char **item = origins->items; ok && item < origins->items + origins->count; item++) {
        ok = parse_origin(a, *item, item) && *item && !strchr(*item, '*');
        const char *port = text_after(*item, "https://") ? ":443" : ":80";
        if (ok && text_ends_with(*item, port))
            *item = arena_copy(a, *item, strlen(*item) - strlen(port));
    }
    return ok;
}

static bool parse_folders(struct arena *a, const char *text, void *field) {
    struct folders *folders = field;
    *folders = (struct folders){0};
    size_t count = 0;
    return split(a, text, ",:", folders->paths, &count);
}

static bool parse_retention(struct arena *a, const char *text, void *field) {
    struct retention *policy = field;
    int64_t *counts[] = {&policy->days, &policy->weeks, &policy->months};
    char *rest = arena_text(a, text);
    if (!units_parse_duration(text_trim(strsep(&rest, ",")), &policy->recent_ms)) return false;
    for (size_t i = 0; i < COUNT(counts); i++) {
        if (!rest || !text_to_count(text_trim(strsep(&rest, ",")), counts[i])) return false;
        if (*counts[i] > RETENTION_COUNT_MAX) return false;
    }
    return !rest;
}

const struct setting_type a_text = {parse_text, "text"};
const struct setting_type a_secret = {parse_text, "text"};
const struct setting_type a_url = {parse_url, "a URL"};
const struct setting_type a_base_url = {parse_base_url, "a URL without a query"};
const struct setting_type an_origin = {parse_origin,
                                       "an address with no path, like https://photos.example.org"};
const struct setting_type a_tile_source = {
    parse_tile_source, "an address like https://tile.example.org/{z}/{x}/{y}.png, or none"};
const struct setting_type a_switch = {parse_switch, "true or false"};
const struct setting_type a_log_level = {parse_log_level, "debug, info, warn or error"};
const struct setting_type a_transcode_mode = {parse_transcode, "auto, on_demand or never"};
const struct setting_type an_ocr_mode = {parse_ocr_mode, "auto, always or never"};
const struct setting_type some_languages = {
    parse_languages, "up to 8 of Tesseract's languages like eng,deu, or auto"};
const struct setting_type an_endpoint = {parse_endpoint,
                                         "an address and a port, like 0.0.0.0:8420 or [::]:8420"};
const struct setting_type a_count = {parse_count, "a whole number above 0, in digits alone"};
const struct setting_type a_count_or_zero = {parse_count_or_zero,
                                             "a whole number, in digits alone"};
const struct setting_type a_count_or_auto = {parse_count_or_auto,
                                             "a whole number above 0, or auto"};
const struct setting_type a_size = {parse_size, "a size above 0, like 25M or 1.5 GB"};
const struct setting_type a_size_or_zero = {parse_size_or_zero, "a size like 512M or 1.5 GB"};
const struct setting_type a_size_or_auto = {parse_size_or_auto, "a size like 512M, or auto"};
const struct setting_type a_size_or_all = {parse_size_or_all, "a size like 500G, or all"};
const struct setting_type a_duration = {parse_duration,
                                        "a time above 0 with its unit, like 250ms, 30s, 2m or 24h"};
const struct setting_type a_duration_or_zero = {parse_duration_or_zero,
                                                "a time with its unit, like 30s, 2m, 24h or 30d"};
const struct setting_type a_duration_or_auto = {parse_duration_or_auto,
                                                "a time like 15m, never, or auto"};
const struct setting_type some_delays = {parse_delays, "up to 16 times like 30s,2m, or none"};
const struct setting_type some_networks = {
    parse_networks, "up to 16 addresses or networks like 127.0.0.1,10.0.0.0/8, or none"};
const struct setting_type some_origins = {
    parse_origins, "up to 16 addresses with no path, like https://blog.example.org, or none"};
const struct setting_type some_folders = {parse_folders, "up to 16 folders with commas between"};
const struct setting_type a_retention = {
    parse_retention, "a time, and numbers of days, weeks and months up to 10000, like 2d,14,8,12"};
