#include "jobs/next_job.h"

/* Only so many of an account's links compete at a time, the oldest first. This bounds what a choice
 * costs the writer, however many links have jobs waiting. */
#define LINKS_COMPARED 16

static bool goes_before(const struct ledger *ledger, struct ready_job a, struct ready_job b) {
    int64_t order = ledger_compare(ledger, a.sender, b.sender);
    return order != 0 ? order < 0 : a.key < b.key;
}

bool next_job_choose(struct db *db, const char *lane, const struct lane_load *load,
                     struct ready_job *next, int64_t *wait_ms, struct err *e) {
    *next = (struct ready_job){0};
    if (fair_share_is_full(load)) return true;

    struct sender from = {INT64_MIN, 0};
    for (int links = 0;;) {
        struct ready_job job;
        if (!inbox_next_ready(db, lane, from, &job, e)) return false;
        if (!job.key) break;

        int64_t its_wait_ms = fair_share_wait_ms(load, job.sender);
        if (its_wait_ms == 0 && (!next->key || goes_before(load->ledger, job, *next))) *next = job;
        if (its_wait_ms > 0 && (*wait_ms < 0 || its_wait_ms < *wait_ms)) *wait_ms = its_wait_ms;

        if (job.sender.owner_key != from.owner_key) links = 0;
        if (job.sender.link_key) links++;
        from = job.sender;
        from.link_key = links < LINKS_COMPARED ? from.link_key + 1 : INT64_MAX;
    }
    if (next->key || !fair_share_takes_background(load)) return true;
    return inbox_next_background(db, lane, &next->key, e);
}
