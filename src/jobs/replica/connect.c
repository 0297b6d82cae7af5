/* Finds out whose the bucket is. The library keeps a copy of the header, so that it can put back
 * one that is lost, without which nothing in the bucket could be decrypted. */
#include <unistd.h>

#include "base/failpoint.h"
#include "jobs/replica/threads.h"

#define CLAIM_POLL_US 20000

struct connection {
    struct replica_thread *thread;
    const char *passphrase;
    struct replica_state state;
    struct own_snapshots own;
    const char *header;
    bool is_empty;
};

static bool read_state(struct db *db, void *context, struct err *e) {
    struct connection *c = context;
    return replica_state_read(db, &c->state, e) && replica_snapshots_list(db, &c->own, e);
}

static bool save_header(struct db *db, void *context, struct err *e) {
    const struct connection *c = context;
    return replica_state_set_header(db, c->header, e) && originals_mark_all_unreplicated(db, e);
}

static void set_connected(struct replica_thread *t, bool is_connected) {
    struct replicator *r = t->replicator;
    pthread_mutex_lock(&r->lock);
    r->is_connected = is_connected;
    r->keys = t->bucket.keys;
    pthread_mutex_unlock(&r->lock);
    if (is_connected) replicator_wake(r);
}

/* An upload under the old keys must not be recorded after the new ones are. */
static void wait_for_senders(struct replicator *r) {
    for (bool is_busy = true; is_busy && !r->is_stopping;) {
        is_busy = false;
        pthread_mutex_lock(&r->claims_lock);
        for (size_t i = 0; i < REPLICA_THREADS; i++) is_busy |= *r->threads[i].claim.hex != '\0';
        pthread_mutex_unlock(&r->claims_lock);
        if (is_busy) usleep(CLAIM_POLL_US);
    }
}

static bool open_header(struct connection *c, const char *header, struct err *e) {
    c->header = header;
    return header_open(header, c->state.library_id, c->passphrase, &c->thread->bucket.keys, e);
}

/* A snapshot's name is partly random, so one of the library's own shows whose the bucket is. */
static bool has_own_snapshot(struct connection *c, bool *has, struct err *e) {
    *has = false;
    for (size_t i = c->own.count; !*has && i-- > 0;) {
        if (!bucket_snapshot_exists(&c->thread->bucket, c->own.items[i].name, has, e)) return false;
    }
    return true;
}

/* Writes the library's copy in place of a header that is missing or cannot be opened. If the bucket
 * is not evidently the library's own, it fails with `e` as it is. */
static bool put_header_back(struct connection *c, struct err *e) {
    bool is_own = false;
    struct err other;
    if (!c->state.header || !has_own_snapshot(c, &is_own, &other) || !is_own ||
        !open_header(c, c->state.header, &other)) {
        return false;
    }
    LOG(LOG_WARN, "the bucket's header was missing or damaged, and is written again");
    return bucket_write_header(&c->thread->bucket, c->header, e);
}

static bool note_object(void *context, UNUSED const char *key, UNUSED int64_t size_bytes) {
    ((struct connection *)context)->is_empty = false;
    return false;
}

/* The library's keys stay the same in a new bucket, if the passphrase does. */
static bool start_if_empty(struct connection *c, struct err *e) {
    struct replica_thread *t = c->thread;
    c->is_empty = true;
    if (!s3_list(t->bucket.s3, BUCKET_SNAPSHOTS, note_object, c, e) ||
        !s3_list(t->bucket.s3, BUCKET_ORIGINALS, note_object, c, e)) {
        return false;
    }
    if (!c->is_empty) {
        err_set(e, ERR_CONFLICT,
                "the bucket has a folder originals/ or snapshots/ but no " BUCKET_HEADER
                ", and was left as it is; name another folder in s3_url");
        return put_header_back(c, e);
    }
    bool keeps_keys = c->state.header && open_header(c, c->state.header, e);
    if (!keeps_keys &&
        !(header_make(&t->arena, c->state.library_id, c->passphrase, &c->header, e) &&
          open_header(c, c->header, e))) {
        return false;
    }
    /* The marks are taken off first, or a crash would leave them beside an empty bucket. */
    return db_call_write(&t->db, save_header, c, e) && SYS("replica.header", 0, e) &&
           bucket_write_header(&t->bucket, c->header, e);
}

static bool adopt(struct connection *c, const char *header, struct err *e) {
    struct replica_thread *t = c->thread;
    bool is_known = text_equal(header, c->state.header);
    if (open_header(c, header, e)) return is_known || db_call_write(&t->db, save_header, c, e);
    bool may_be_damaged = !is_known && (e->code == ERR_CHECKSUM || e->code == ERR_DENIED);
    return may_be_damaged && put_header_back(c, e);
}

/* Some stores cannot list unfinished uploads, which costs only space. */
static void abort_old_uploads(struct replica_thread *t) {
    struct err e;
    if (!s3_abort_uploads(t->bucket.s3, BUCKET_ORIGINALS, &e) ||
        !s3_abort_uploads(t->bucket.s3, BUCKET_SNAPSHOTS, &e)) {
        LOG(LOG_WARN, "unfinished uploads stay in the bucket", LOG_TEXT("error", e.text));
    }
}

bool replica_connect(struct replica_thread *t, struct err *e) {
    struct connection c = {t, .passphrase = bucket_passphrase(t->library->settings)};
    if (!replica_check_trusted(t->library, e) || !db_call_read(&t->db, read_state, &c, e))
        return false;
    const char *header = NULL;
    enum err_code absence =
        bucket_read_header(&t->bucket, &t->arena, &header, e) ? ERR_NONE : e->code;
    if (absence != ERR_NONE && absence != ERR_NOT_FOUND && absence != ERR_GONE) return false;

    /* Only this thread sets is_connected, so it may read it without the lock. */
    if (t->replicator->is_connected && text_equal(header, c.state.header)) return true;
    set_connected(t, false);
    wait_for_senders(t->replicator);
    if (absence == ERR_GONE && !s3_create_bucket(t->bucket.s3, e)) return false;
    if (!(header ? adopt(&c, header, e) : start_if_empty(&c, e))) return false;
    abort_old_uploads(t);
    set_connected(t, true);
    return true;
}
