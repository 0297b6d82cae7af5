#include "model/fair_share.h"

#include "base/macros.h"

/* The ledger has two levels. An account's own work competes with other accounts and with each
 * account's links taken together; a link competes with the other links of its account. */
#define ALL_LINKS (-1)

static bool is_link(struct sender sender) {
    return sender.link_key > 0;
}

static struct sender group_of(struct sender sender) {
    return (struct sender){sender.owner_key, is_link(sender) ? ALL_LINKS : 0};
}

static bool are_competitors(struct sender a, struct sender b) {
    return is_link(a) ? is_link(b) && a.owner_key == b.owner_key : !is_link(b);
}

static int64_t used_ms(const struct ledger *ledger, struct sender sender) {
    for (size_t i = 0; i < LEDGER_ENTRIES; i++) {
        if (sender_equal(ledger->entries[i].sender, sender)) return ledger->entries[i].used_ms;
    }
    return 0;
}

static void add(struct ledger *ledger, struct sender sender, int64_t ms) {
    struct ledger_entry *smallest = ledger->entries;
    for (size_t i = 0; i < LEDGER_ENTRIES; i++) {
        struct ledger_entry *entry = &ledger->entries[i];
        if (sender_equal(entry->sender, sender)) {
            entry->used_ms += ms;
            return;
        }
        if (entry->used_ms < smallest->used_ms) smallest = entry;
    }
    *smallest = (struct ledger_entry){sender, ms};
}

void ledger_charge(struct ledger *ledger, struct sender sender, int64_t ms) {
    if (ms <= 0) return;
    add(ledger, group_of(sender), ms);
    if (is_link(sender)) add(ledger, sender, ms);
}

void ledger_move(struct ledger *from, struct ledger *to) {
    for (size_t i = 0; i < LEDGER_ENTRIES; i++) {
        struct ledger_entry *entry = &from->entries[i];
        if (entry->used_ms > 0) add(to, entry->sender, entry->used_ms);
        entry->used_ms = 0;
    }
}

int64_t ledger_compare(const struct ledger *ledger, struct sender a, struct sender b) {
    if (is_link(a) && are_competitors(a, b)) return used_ms(ledger, a) - used_ms(ledger, b);
    return used_ms(ledger, group_of(a)) - used_ms(ledger, group_of(b));
}

/* Makes the sender's amount the new zero for all who compete with it. */
static void level_with(struct ledger *ledger, struct sender sender) {
    int64_t zero_ms = used_ms(ledger, sender);
    for (size_t i = 0; i < LEDGER_ENTRIES; i++) {
        struct ledger_entry *entry = &ledger->entries[i];
        if (are_competitors(sender, entry->sender))
            entry->used_ms = LARGER(entry->used_ms - zero_ms, 0);
    }
}

bool fair_share_is_full(const struct lane_load *load) {
    return load->free_slots + (load->has_spare_slots ? SPARE_SLOTS : 0) <= 0;
}

int64_t fair_share_wait_ms(const struct lane_load *load, struct sender sender) {
    if (load->free_slots > 0) return 0;
    if (fair_share_is_full(load)) return NO_SLOT;

    int64_t of_account = 0;
    for (size_t i = 0; i < load->running_count; i++) {
        if (sender_equal(load->running[i], sender)) return NO_SLOT;
        of_account += load->running[i].owner_key == sender.owner_key;
    }
    return of_account > load->width ? NO_SLOT : LARGER(QUICK_JOB_MS - load->youngest_ms, 0);
}

bool fair_share_takes_background(const struct lane_load *load) {
    return load->free_slots > (load->width > 1 ? 1 : 0);
}

void fair_share_start(struct lane_load *load, struct sender sender) {
    /* A regular slot goes to the waiting sender who has used the least time, so that amount can
     * become the new zero. A spare slot may go to a sender who has used more than others. */
    if (load->free_slots > 0) {
        level_with(load->ledger, group_of(sender));
        if (is_link(sender)) level_with(load->ledger, sender);
    }
    ledger_charge(load->ledger, sender, QUICK_JOB_MS);
    load->running[load->running_count++] = sender;
    load->free_slots--;
    load->youngest_ms = 0;
}
