/* A sender uploads the originals that wait. While none does and `replica verify` is under way, it
 * reads objects back, and uploads those that are missing or damaged. */
#include "app/photos/original_reader.h"
#include "base/clock.h"
#include "base/failpoint.h"
#include "jobs/replica/threads.h"

#define FINDINGS_MAX 1000
#define YIELD_MS SECOND_MS

/* The work on one original. */
struct sending {
    struct replica_thread *thread;
    struct original original;
    struct verification *verification; /* if the original was taken to be read back */
    int64_t version_key;               /* 0 if it is not to be sent */
    const char *photo_id;
    struct original_reader file;
    bool has_found_no_work;
    bool is_unreadable;
    bool is_sent;
};

/* While new photos are on their way to `ready`, only one original is started each second. A low
 * priority alone would still leave them less of the disk and the network. */
static bool must_yield(struct replicator *r, bool are_arriving) {
    int64_t now_ms = clock_monotonic_ms();
    if (are_arriving) r->arrival_seen_ms = now_ms;
    return now_ms - r->arrival_seen_ms < YIELD_MS && now_ms - r->last_taken_ms < YIELD_MS;
}

static bool take_waiting(struct db *db, void *context, struct err *e) {
    struct sending *s = context;
    struct replicator *r = s->thread->replicator;
    bool are_arriving = false;
    if (!originals_are_arriving(db, &are_arriving, e)) return false;
    if (must_yield(r, are_arriving)) return true;

    struct original_list list = {.most = REPLICA_THREADS + 1};
    if (!originals_list_waiting(db, &list, e)) return false;
    for (size_t i = 0; i < list.count && !*s->original.sha256.hex; i++) {
        if (claim_take(s->thread, list.items[i].sha256.hex)) s->original = list.items[i];
    }
    s->has_found_no_work = list.count == 0;
    if (*s->original.sha256.hex) r->last_taken_ms = clock_monotonic_ms();
    return true;
}

/* An original that another thread has claimed is being sent or deleted, and needs no check. */
static bool take_next_to_verify(struct db *db, void *context, struct err *e) {
    struct sending *s = context;
    struct hash *cursor = &s->verification->cursor;
    struct original_list list = {.most = 1};
    do {
        if (!originals_list_after(db, cursor->hex, &list, e)) return false;
        if (list.count == 0) return true;
        *cursor = list.items[0].sha256;
    } while (!claim_take(s->thread, cursor->hex));
    s->original = list.items[0];
    return true;
}

static struct verification *join_verification(struct replicator *r) {
    pthread_mutex_lock(&r->lock);
    struct verification *v = r->verification && r->verification->has_more ? r->verification : NULL;
    if (v) v->in_progress++;
    pthread_mutex_unlock(&r->lock);
    return v;
}

static bool take_original(struct sending *s, struct err *e) {
    struct replica_thread *t = s->thread;
    pthread_mutex_lock(&t->replicator->claims_lock);
    bool ok = db_call_read(&t->db, take_waiting, s, e);
    if (ok && !*s->original.sha256.hex) s->verification = join_verification(t->replicator);
    if (s->verification) ok = db_call_read(&t->db, take_next_to_verify, s, e);
    pthread_mutex_unlock(&t->replicator->claims_lock);
    return ok;
}

static bool find_version(struct db *db, void *context, struct err *e) {
    struct sending *s = context;
    return allow_missing(
        originals_find_clean_version(db, s->original.sha256.hex, &s->version_key, &s->photo_id, e),
        e);
}

/* The read that reaches the end of a damaged file fails, so that file never replaces an object. */
static bool read_file(void *context, void *bytes, size_t *size, struct err *e) {
    struct sending *s = context;
    s->is_unreadable = !original_reader_read(&s->file, bytes, size, e);
    return !s->is_unreadable;
}

static bool record(struct db *db, void *context, struct err *e) {
    struct sending *s = context;
    if (s->is_sent) return originals_mark_replicated(db, s->original.sha256.hex, e);
    if (s->file.loss != BLOB_INTACT && !original_reader_report_loss(db, &s->file, e)) return false;
    return originals_set_aside(db, s->original.sha256.hex, e);
}

static bool mark_unreplicated(struct db *db, void *context, struct err *e) {
    return originals_mark_unreplicated(db, ((struct sending *)context)->original.sha256.hex, e);
}

static struct blob object_of(struct sending *s) {
    struct replica_thread *t = s->thread;
    return bucket_original(&t->bucket, &t->arena, s->original.sha256.hex, s->original.size_bytes);
}

static bool upload(struct sending *s, struct err *e) {
    struct replica_thread *t = s->thread;
    struct blob object = object_of(s);
    struct blob file = {blob_key_of_original(&t->arena, object.sha256), object.size_bytes,
                        object.sha256};
    if (s->original.is_evicted && blob_size(t->library->blobs, file.key) < 0) {
        /* The bucket may have it after all. If not, the cache has the last copy, if any. */
        if (bucket_check(&t->bucket, object, e)) return true;
        if (!is_object_lost(e) || !db_call_write(&t->db, mark_unreplicated, s, e)) return false;
        file.key = blob_key_of_fetched(&t->arena, object.sha256);
    }
    if (!original_reader_open(&s->file, t->library, &t->arena, s->version_key, file, e)) {
        s->is_unreadable = true;
        return false;
    }
    return SYS("replica.send", 0, e) &&
           bucket_put(&t->bucket, object, (struct source){read_file, s, file.size_bytes}, e) &&
           SYS("replica.sent", 0, e);
}

/* A file that cannot be read is set aside, so that it does not hold up the others. */
static bool send_original(struct sending *s, struct err *e) {
    struct replica_thread *t = s->thread;
    if (!db_call_read(&t->db, find_version, s, e)) return false;
    s->is_sent = s->version_key && upload(s, e);
    if (s->version_key && !s->is_sent && (!s->is_unreadable || e->code == ERR_BUSY)) return false;
    if (s->is_sent) {
        t->replicator->sent++;
        t->replicator->sent_bytes += s->original.size_bytes;
    } else if (s->is_unreadable) {
        LOG(LOG_ERROR, "an original cannot be sent to the bucket", LOG_TEXT("photoId", s->photo_id),
            LOG_TEXT("error", e->text));
    }
    return replica_check_trusted(t->library, e) && db_call_write(&t->db, record, s, e);
}

void verification_add(struct verification *v, const char *kind, enum err_code cause,
                      const char *subject, bool is_repaired) {
    v->missing += cause == ERR_NOT_FOUND;
    v->damaged += cause != ERR_NOT_FOUND;
    v->repaired += is_repaired;
    if (json_array_size(v->findings) >= (is_repaired ? FINDINGS_MAX : 2 * FINDINGS_MAX)) return;
    json_t *name = json_sprintf("%s_%s", kind, cause == ERR_NOT_FOUND ? "missing" : "damaged");
    json_array_append_new(v->findings, json_pack("{so ss sb}", "kind", name, "subject", subject,
                                                 "repaired", is_repaired));
}

static bool verify_original(struct sending *s, struct err *e) {
    struct replica_thread *t = s->thread;
    enum err_code cause = ERR_NOT_FOUND; /* it was set aside, and has never been sent */
    if (s->original.is_replicated) {
        if (bucket_check(&t->bucket, object_of(s), e)) return true;
        if (!is_object_lost(e)) return false;
        cause = e->code;
    }
    if (!db_call_write(&t->db, mark_unreplicated, s, e) || !send_original(s, e)) return false;
    if (!s->version_key) return true;
    pthread_mutex_lock(&t->replicator->lock);
    verification_add(s->verification, "original", cause, s->photo_id, s->is_sent);
    pthread_mutex_unlock(&t->replicator->lock);
    return true;
}

static void leave_verification(const struct sending *s, const struct err *e) {
    struct verification *v = s->verification;
    bool has_original = *s->original.sha256.hex;
    v->in_progress--;
    v->checked += has_original;
    v->checked_bytes += s->original.size_bytes;
    if (e) v->err = *e;
    if (e || !has_original) v->has_more = false;
}

/* `e` is NULL after a success. */
static void report(const struct sending *s, const struct err *e) {
    struct replicator *r = s->thread->replicator;
    pthread_mutex_lock(&r->lock);
    if (s->verification) leave_verification(s, e);
    bool is_last = r->verification ? !r->verification->has_more && r->verification->in_progress == 0
                                   : s->has_found_no_work;
    if (e && !s->verification) {
        r->send_error = *e;
        r->send_again_ms = clock_monotonic_ms() + replicator_backoff_ms(r, ++r->send_failures);
        r->may_have_work = true;
    } else if (!e && s->is_sent) {
        r->send_failures = 0;
    }
    if (!STAILQ_EMPTY(&r->commands) && is_last) pthread_cond_signal(&r->wake_coordinator);
    pthread_mutex_unlock(&r->lock);
}

static void do_next(struct replica_thread *t) {
    struct sending s = {t, .file.fd = -1};
    struct err e;
    bool ok = take_original(&s, &e);
    if (ok && *s.original.sha256.hex) {
        replicator_wake(t->replicator);
        ok = replica_check_trusted(t->library, &e) &&
             (s.verification ? verify_original : send_original)(&s, &e);
    }
    report(&s, ok ? NULL : &e);
    if (*t->claim.hex) claim_release(t);
    original_reader_close(&s.file);
    arena_release(&t->arena);
}

/* Returns false once the replicator stops. */
static bool wait_for_work(struct replica_thread *t) {
    struct replicator *r = t->replicator;
    pthread_mutex_lock(&r->lock);
    while (!r->is_stopping) {
        int64_t wait_ms = r->send_again_ms - clock_monotonic_ms();
        bool is_wanted = r->is_connected && (r->is_started || !STAILQ_EMPTY(&r->commands));
        if (is_wanted && r->may_have_work && wait_ms <= 0) break;
        replicator_wait(r, &r->wake_senders, wait_ms > 0 ? wait_ms : HOUR_MS);
    }
    r->may_have_work = false;
    t->bucket.keys = r->keys;
    pthread_mutex_unlock(&r->lock);
    return !r->is_stopping;
}

void sender_run(struct replica_thread *t) {
    while (wait_for_work(t)) do_next(t);
}
