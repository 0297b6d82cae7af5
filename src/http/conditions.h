/* Parses the headers Range, If-Range and If-None-Match. The functions are pure, and each `etag` is
 * given without its quotes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct byte_range {
    int64_t start;
    int64_t size;
};

enum range_kind { RANGE_WHOLE, RANGE_PART, RANGE_UNSATISFIABLE };

/* A header that is NULL or malformed, or asks for several ranges, selects the whole. */
enum range_kind range_select(const char *header, int64_t entity_size, struct byte_range *range);

bool etag_is_listed(const char *if_none_match, const char *etag); /* Weak tags and * match. */
/* Weak tags and dates never match. */
bool etag_is_exactly(const char *if_range, const char *etag);
