/* Streams a request's body into quarantine, in constant memory. Every door's bytes come this way.
 */
#pragma once

#include "api/request.h"
#include "base/buffer.h"
#include "http/multipart.h"

struct intake {
    /* Set by the route's admit step. */
    const char *key;
    int64_t max_bytes;
    const char *too_large; /* what to tell a client that sends more */
    bool may_be_multipart;

    /* For the later steps. */
    struct blob blob;     /* durable */
    const char *filename; /* of the multipart file, not yet cleaned; or NULL */

    /* Private. */
    struct request *request;
    void (*done)(struct request *, const struct err *);
    struct multipart *multipart;
    bool is_in_file_part;
    int64_t body_bytes;
    int64_t file_bytes;
    struct buffer filling; /* on the loop */
    struct buffer writing; /* on the disk pool */
    struct stage *stage;
    struct task task;
    enum { INTAKE_OPENING, INTAKE_STREAMING, INTAKE_FINISHING, INTAKE_CLOSING } phase;
    bool is_on_disk;
    bool is_paused;
    bool has_ended;
    bool is_on_record;
    struct err err;
    struct err disk_err;
};

/* All are called on the loop. `done` comes once, when nothing is left on the disk pool. */
void intake_start(struct request *r, void (*done)(struct request *, const struct err *));
void intake_abort(struct intake *intake, const struct err *why);

/* After `done`. Removes the file, unless the database has taken it over. */
void intake_close(struct intake *intake, bool is_on_record,
                  void (*done)(struct request *, const struct err *));

/* The file's size, if the request tells it before the body; else 0. */
int64_t intake_expected_bytes(const struct request *r);
