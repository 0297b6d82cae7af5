#include "base/limiter.h"

#include <pthread.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

#define NEIGHBOURS 8

/* A bucket is stored as the time at which it will be full again. Taking a token moves that time one
 * interval later. */
struct bucket {
    uint64_t name_hash;
    int64_t full_at_us;
};

struct limiter {
    pthread_mutex_t lock;
    /* Random, so that nobody can craft a colliding name. */
    uint8_t hash_key[crypto_shorthash_KEYBYTES];
    size_t count;
    struct bucket buckets[];
};

struct limiter *limiter_open(size_t buckets) {
    struct limiter *limiter = heap_new(sizeof *limiter + buckets * sizeof(struct bucket));
    pthread_mutex_init(&limiter->lock, NULL);
    crypto_shorthash_keygen(limiter->hash_key);
    limiter->count = buckets;
    return limiter;
}

void limiter_close(struct limiter *limiter) {
    pthread_mutex_destroy(&limiter->lock);
    free(limiter);
}

/* Finds the name's bucket among a few neighbouring slots, or else reuses the fullest of them. */
static struct bucket *bucket_of(struct limiter *limiter, const char *name) {
    uint64_t hash = 0;
    crypto_shorthash((uint8_t *)&hash, (const uint8_t *)name, strlen(name), limiter->hash_key);

    struct bucket *fullest = &limiter->buckets[hash % limiter->count];
    for (size_t i = 0; i < NEIGHBOURS; i++) {
        struct bucket *bucket = &limiter->buckets[(hash + i) % limiter->count];
        if (bucket->name_hash == hash) return bucket;
        if (bucket->full_at_us < fullest->full_at_us) fullest = bucket;
    }
    *fullest = (struct bucket){.name_hash = hash};
    return fullest;
}

int64_t limiter_take(struct limiter *limiter, const char *name, struct allowance allowance,
                     int64_t now_ms) {
    int64_t now_us = now_ms * 1000;
    pthread_mutex_lock(&limiter->lock);
    struct bucket *bucket = bucket_of(limiter, name);
    int64_t full_at_us = LARGER(bucket->full_at_us, now_us) + allowance.interval_us;
    int64_t wait_us = full_at_us - now_us - allowance.burst * allowance.interval_us;
    if (wait_us <= 0) bucket->full_at_us = full_at_us;
    pthread_mutex_unlock(&limiter->lock);
    return wait_us <= 0 ? 0 : (wait_us + 999) / 1000;
}

void limiter_give_back(struct limiter *limiter, const char *name, struct allowance allowance) {
    pthread_mutex_lock(&limiter->lock);
    bucket_of(limiter, name)->full_at_us -= allowance.interval_us;
    pthread_mutex_unlock(&limiter->lock);
}

void limiter_forget_all(struct limiter *limiter) {
    pthread_mutex_lock(&limiter->lock);
    memset(limiter->buckets, 0, limiter->count * sizeof(struct bucket));
    pthread_mutex_unlock(&limiter->lock);
}
