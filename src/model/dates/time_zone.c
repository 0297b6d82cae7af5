/* The C library can use only one zone at a time, for the whole process, so GLib reads them. */
#include "model/dates/time_zone.h"

#include <glib.h>
#include <pthread.h>
#include <string.h>

#include "base/macros.h"

#define NAME_MAX_BYTES 64

/* GLib also takes a path, an offset, or a POSIX rule such as "ABC3". */
static bool is_name(const char *name) {
    const char *allowed = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "/_+-";
    size_t length = strspn(name, allowed);
    return g_ascii_isupper(*name) && !name[length] && length <= NAME_MAX_BYTES &&
           (strchr(name, '/') || !strpbrk(name, G_CSET_DIGITS));
}

/* Zones are kept once they have been read. There are about 600. */
static GTimeZone *find(const char *name) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static GHashTable *zones;
    if (!is_name(name)) return NULL;
    pthread_mutex_lock(&lock);
    if (!zones) zones = g_hash_table_new(g_str_hash, g_str_equal);
    GTimeZone *zone = g_hash_table_lookup(zones, name);
    if (!zone) {
        zone = g_time_zone_new_identifier(name);
        if (zone) g_hash_table_insert(zones, g_strdup(name), zone);
    }
    pthread_mutex_unlock(&lock);
    return zone;
}

bool time_zone_exists(const char *name) {
    return find(name) != NULL;
}

bool time_zone_offset(const char *name, int64_t instant_ms, int64_t *minutes) {
    GTimeZone *zone = find(name);
    if (!zone) return false;
    int interval = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, instant_ms / SECOND_MS);
    *minutes = g_time_zone_get_offset(zone, interval) / 60;
    return true;
}
