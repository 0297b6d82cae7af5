#include "store/search/condition.h"

struct condition *condition_new(struct arena *a, enum condition_type type) {
    struct condition *condition = ARENA_NEW(a, struct condition);
    condition->type = type;
    return condition;
}

void condition_add(struct arena *a, struct condition *whole, struct condition *part) {
    struct part *last = ARENA_NEW(a, struct part);
    last->condition = part;
    *(whole->parts ? &whole->last_part->next : &whole->parts) = last;
    whole->last_part = last;
}

struct condition *condition_of(struct arena *a, enum condition_type type,
                               struct condition *const *parts) {
    struct condition *whole = condition_new(a, type);
    for (; *parts; parts++) condition_add(a, whole, *parts);
    return whole;
}

struct condition *has_term(struct arena *a, const char *term) {
    struct condition *condition = condition_new(a, CONDITION_TERM);
    condition->term = term;
    return condition;
}

struct condition *has_mark(struct arena *a, const char *mark, int64_t number) {
    return has_term(a, arena_printf(a, "%s%lld", mark, (long long)number));
}

struct condition *is_in_range(struct arena *a, enum column column, int64_t least,
                              int64_t greatest) {
    struct condition *condition = condition_new(a, CONDITION_RANGE);
    condition->column = column;
    condition->least = least;
    condition->greatest = greatest;
    return condition;
}
