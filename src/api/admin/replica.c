/* The routes behind `replica status`, `replica sync` and `replica verify`. */
#include "api/admin/replica.h"

#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "app/replica/replica_status.h"
#include "jobs/replica/replicator.h"

bool replica_to_json(struct request *r, json_t **json, struct err *e) {
    struct replica_status status;
    if (!replica_status_read(r->db, r->settings, &status, e)) return false;
    /* clang-format off */
    *json = json_pack("{sb sb sI sI sI sI sI sI ss? so sI ss?}",
        "enabled", r->settings->s3_url != NULL,
        "encrypted", r->settings->s3_url && r->settings->s3_encrypt,
        "waiting", (json_int_t)status.waiting,
        "waitingBytes", (json_int_t)status.waiting_bytes,
        "lagSeconds", (json_int_t)(status.lag_ms / SECOND_MS),
        "unsendable", (json_int_t)status.unsendable,
        "evicted", (json_int_t)status.evicted,
        "evictedBytes", (json_int_t)status.evicted_bytes,
        "snapshot", status.state.snapshot,
        "snapshotAt", time_json(status.state.snapshot_ms),
        "foreignSnapshots", (json_int_t)status.state.foreign_snapshots,
        "problem", status.state.problem);
    /* clang-format on */
    return true;
}

bool handle_replica_show(struct request *r, struct err *e) {
    json_t *json = NULL;
    return replica_to_json(r, &json, e) && reply_data(r, 200, json);
}

struct pending_command {
    struct replica_command command;
    struct request *request;
};

static void on_done(struct replica_command *command) {
    struct request *r = CONTAINER_OF(command, struct pending_command, command)->request;
    if (command->report) reply_data(r, 200, command->report);
    request_resume(r, &command->err);
}

static void submit(struct request *r, enum replica_command_kind kind) {
    struct pending_command *pending = REQUEST_STATE(r, struct pending_command);
    *pending = (struct pending_command){{.kind = kind, .done = on_done}, r};
    if (r->library->replicator) {
        replicator_submit(r->library->replicator, &pending->command);
    } else {
        err_set(&pending->command.err, ERR_CONFLICT,
                "There is no replica. Set s3_url, and restart the server if it runs.");
        on_done(&pending->command);
    }
}

void handle_replica_sync(struct request *r) {
    submit(r, REPLICA_SYNC);
}

void handle_replica_verify(struct request *r) {
    submit(r, REPLICA_VERIFY);
}
