#include "cmd/import/verify.h"

#include "base/text.h"

void verify_choose(struct inventory *inventory) {
    for (struct item *item = inventory->first; item; item = item->next) {
        if (item->fate == FATE_USED) {
            item_leave_out(inventory, item, FATE_LEFT_OUT,
                           "a sidecar, which an import reads but does not store");
        } else if (item->fate == FATE_LEFT_OUT && !item->holds_nothing) {
            item->fate = item->is_readable ? FATE_OPEN : FATE_FAULT;
        }
    }
}

void verify_require_files(struct inventory *inventory, const struct item *previous,
                          const char *path) {
    const struct item *item = previous ? previous->next : inventory->first;
    while (item && item->holds_nothing) item = item->next;
    if (item) return;

    struct item *fault = ARENA_NEW(&inventory->arena, struct item);
    fault->place = path;
    item_leave_out(inventory, fault, FATE_FAULT, "it holds no file to check; is the card mounted?");
    inventory_append(inventory, fault);
}

void verify_take_answer(struct inventory *inventory, struct item *item, const char *state,
                        const char *why) {
    if (text_equal(state, "stored")) {
        item->fate = FATE_KNOWN;
        return;
    }
    if (text_equal(state, "scanning")) why = "it still waits for its scan";
    if (text_equal(state, "absent") && item->why)
        why =
            arena_printf(&inventory->arena, "%s, and an import leaves it out: %s", why, item->why);
    item->is_deleted = text_equal(state, "deleted");
    item_leave_out(inventory, item, FATE_FAULT, why);
}
