#include "api/core/reply_cache.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#define CACHE_MAX_BYTES ((size_t)4 * MIB)
#define ENTITY_MAX_BYTES (256 * KIB)
#define CHAINS 1024

/* A keyed hash of the request, so that no secret is kept and none can be guessed from a timing. */
struct key {
    uint64_t halves[2];
};

struct entry {
    struct arena arena; /* holds the entry too */
    struct key key;
    struct validity validity;
    struct reply reply;
    const char *user_id;
    LIST_ENTRY(entry) chain_link;
    TAILQ_ENTRY(entry) use_link;
};

struct reply_cache {
    uint8_t hash_key[crypto_shorthash_siphashx24_KEYBYTES];
    struct buffer key_text;
    size_t size_bytes;
    LIST_HEAD(, entry) chains[CHAINS];
    TAILQ_HEAD(, entry) by_use; /* the longest unused is first */
};

struct reply_cache *reply_cache_open(void) {
    struct reply_cache *cache = HEAP_NEW(struct reply_cache);
    randombytes_buf(cache->hash_key, sizeof cache->hash_key);
    TAILQ_INIT(&cache->by_use);
    return cache;
}

static void forget(struct reply_cache *cache, struct entry *entry) {
    struct arena arena = entry->arena;
    LIST_REMOVE(entry, chain_link);
    TAILQ_REMOVE(&cache->by_use, entry, use_link);
    cache->size_bytes -= arena.size_bytes;
    arena_release(&arena);
}

void reply_cache_close(struct reply_cache *cache) {
    while (!TAILQ_EMPTY(&cache->by_use)) forget(cache, TAILQ_FIRST(&cache->by_use));
    buffer_release(&cache->key_text);
    free(cache);
}

/* The key covers everything that auth.c and a cached route's read step look at. Line breaks can
 * separate the parts, because no part can contain one. */
static struct key key_of(struct reply_cache *cache, const struct request *r) {
    const struct http_exchange *x = r->http;
    const char *parts[] = {x->path,
                           x->query,
                           http_header(x, "Authorization"),
                           http_header(x, "Cookie"),
                           r->client.listed_origin,
                           x->is_local ? "local" : NULL};
    struct buffer *key_text = &cache->key_text;
    key_text->size = 0;
    for (size_t i = 0; i < COUNT(parts); i++) {
        buffer_add_text(key_text, parts[i] ? parts[i] : "\r");
        buffer_add_text(key_text, "\n");
    }
    struct key key;
    crypto_shorthash_siphashx24((uint8_t *)key.halves, (const uint8_t *)key_text->bytes,
                                key_text->size, cache->hash_key);
    return key;
}

static struct entry *find(struct reply_cache *cache, struct key key) {
    struct entry *entry = NULL;
    LIST_FOREACH (entry, &cache->chains[key.halves[0] % CHAINS], chain_link) {
        if (memcmp(&entry->key, &key, sizeof key) == 0) break;
    }
    return entry;
}

/* Copies the bytes too, because an entry may be evicted while a slow client is still reading. */
static void copy_reply(struct arena *a, struct reply *to, const struct reply *from) {
    const struct http_entity *entity = &from->entity;
    to->status = from->status;
    to->entity = (struct http_entity){arena_text(a, entity->etag), entity->size,
                                      arena_copy(a, entity->bytes, (size_t)entity->size), .fd = -1};
    to->header_count = from->header_count;
    for (size_t i = 0; i < from->header_count; i++) {
        const struct http_field *header = &from->headers[i];
        to->headers[i] =
            (struct http_field){arena_text(a, header->name), arena_text(a, header->value)};
    }
}

void reply_cache_recall(struct request *r) {
    struct reply_cache *cache = r->api->replies;
    struct entry *entry = find(cache, key_of(cache, r));
    if (!entry || !store_is_current(r->library->store, entry->validity)) return;

    TAILQ_REMOVE(&cache->by_use, entry, use_link);
    TAILQ_INSERT_TAIL(&cache->by_use, entry, use_link);
    copy_reply(r->arena, &r->reply, &entry->reply);
    r->caller.user.id = arena_text(r->arena, entry->user_id); /* for the log */
}

static bool has_one_to_forget(const struct reply_cache *cache, const struct store *store) {
    const struct entry *oldest = TAILQ_FIRST(&cache->by_use);
    return oldest &&
           (cache->size_bytes > CACHE_MAX_BYTES || !store_is_current(store, oldest->validity));
}

void reply_cache_keep(struct request *r, struct validity validity) {
    struct reply_cache *cache = r->api->replies;
    const struct http_entity *entity = &r->reply.entity;
    if (!entity->bytes || entity->size > ENTITY_MAX_BYTES) return;

    /* In a burst of commits most replies are out of date already, and not worth copying. */
    if (!store_is_current(r->library->store, validity)) return;
    struct key key = key_of(cache, r);
    struct entry *entry = find(cache, key);
    if (entry) forget(cache, entry);

    struct arena arena = {0};
    entry = ARENA_NEW(&arena, struct entry);
    *entry = (struct entry){.arena = arena, .key = key, .validity = validity};
    entry->user_id = arena_text(&entry->arena, r->caller.user.id);
    copy_reply(&entry->arena, &entry->reply, &r->reply);
    LIST_INSERT_HEAD(&cache->chains[key.halves[0] % CHAINS], entry, chain_link);
    TAILQ_INSERT_TAIL(&cache->by_use, entry, use_link);
    cache->size_bytes += entry->arena.size_bytes;
    while (has_one_to_forget(cache, r->library->store)) forget(cache, TAILQ_FIRST(&cache->by_use));
}
