#include "model/places/table.h"

#include <sys/mman.h>
#include <unistd.h>

struct named_place entry_to_named_place(const struct entry *entry) {
    struct named_place named = {.id = entry->id};
    if (entry->spot != NO_ENTRY) {
        struct point centre = spot_at(entry->spot)->at;
        named.centre = (struct place){centre.latitude, centre.longitude};
    }
    for (; entry->kind != ENTRY_COUNTRY; entry = entry_at(entry->parent)) {
        *(entry->kind == ENTRY_TOWN ? &named.name : &named.region) = text_at(entry->name);
    }
    named.country = text_at(entry->name);
    return named;
}

void ranking_add(struct ranking *ranking, const struct entry *entry, double score) {
    size_t most = SMALLER(ranking->most, RANKING_MAX);
    if (ranking->count == most && (most == 0 || score <= ranking->items[most - 1].score)) return;
    size_t at = 0;
    while (at < ranking->count && ranking->items[at].entry != entry) at++;
    if (at < ranking->count && ranking->items[at].score >= score) return;
    if (at == ranking->count && ranking->count < most) ranking->count++;
    at = SMALLER(at, most - 1);
    for (; at > 0 && ranking->items[at - 1].score < score; at--)
        ranking->items[at] = ranking->items[at - 1];
    ranking->items[at] = (struct ranked){entry, score};
}

size_t ranking_to_named_places(const struct ranking *ranking, struct named_place *found) {
    for (size_t i = 0; i < ranking->count; i++)
        found[i] = entry_to_named_place(ranking->items[i].entry);
    return ranking->count;
}

/* The pages are never written to, so a thread that is reading one just has it mapped again. */
void gazetteer_release_memory(void) {
    size_t page = (size_t)getpagesize();
    char *start = (char *)gazetteer_table + -(uintptr_t)gazetteer_table % page;
    const char *end = (const char *)section_start(SECTION_KEYS) + section_size(SECTION_KEYS);
    madvise(start, (size_t)(end - start) / page * page, MADV_DONTNEED);
}
