/* How the senders in one lane share its workers. These are pure rules, the same for every lane.
 *
 * A free slot goes to the waiting sender who has used the least worker time. The links of one
 * account together get as much time as one account, and divide it among themselves in the same way.
 *
 * A job is never interrupted, so slow jobs can hold every slot for minutes. Then a sender with no
 * job running gets a spare slot, on top of the lane's width. A lone sender still gets all the
 * regular slots, and never a spare one. */
#pragma once

#include "model/sender.h"

/* Every job is charged at least this, so senders of quick jobs simply take turns. A spare slot
 * opens only when every running job has taken longer. */
#define QUICK_JOB_MS 200

/* A lane has this many spare slots. One account, with all its links, gets only one of them. */
#define SPARE_SLOTS 2

#define LEDGER_ENTRIES 64

/* How much more time each sender has used than the one who was served last. So a sender neither
 * saves up time by being idle, nor owes any for having had the lane alone. When the ledger is full,
 * the smallest amount is forgotten. A zeroed ledger is empty. */
struct ledger {
    struct ledger_entry {
        struct sender sender;
        int64_t used_ms; /* 0: the entry is free */
    } entries[LEDGER_ENTRIES];
};

void ledger_charge(struct ledger *ledger, struct sender sender, int64_t ms);

/* Adds the amounts of `from` to `to`, and empties `from`. */
void ledger_move(struct ledger *from, struct ledger *to);

/* Negative if `a` goes first, positive if `b` does, and 0 for a tie. */
int64_t ledger_compare(const struct ledger *ledger, struct sender a, struct sender b);

struct lane_load {
    int64_t width;
    int64_t free_slots; /* negative while spare slots are in use */
    bool has_spare_slots;
    int64_t youngest_ms; /* the age of the job that started last */

    /* A sender for each running job, with capacity for all that may still start. */
    struct sender *running;
    size_t running_count;
    struct ledger *ledger;
};

#define NO_SLOT (-1)

/* 0 if a job of that sender may start now, else how long until a spare slot opens for it, or
 * NO_SLOT if a running job must end first. */
int64_t fair_share_wait_ms(const struct lane_load *load, struct sender sender);

bool fair_share_is_full(const struct lane_load *load); /* NO_SLOT for every sender. */

/* Whether background work, which has no sender, may start. It leaves a slot free if the lane has
 * more than one, so that a new photo waits for no job of a backfill. */
bool fair_share_takes_background(const struct lane_load *load);

/* Takes a slot for the sender, and charges QUICK_JOB_MS in advance. */
void fair_share_start(struct lane_load *load, struct sender sender);
