/* The scanner's size limits. All derive from one number, so that tests can scale them down. The
 * figures in the comments are those of the real program. */
#pragma once

#include <stdint.h>

struct scan_limits {
    /* 1000 MiB: what may be unpacked from a file. A larger file may unpack to its own size. */
    int64_t unpacked_bytes;

    /* 2000 MiB: libclamav's limit on one file, which cannot reach 2 GiB. It cuts a zip's member
     * there without an alert, so this must stay clearly above all that may be unpacked: then the
     * cut member exceeds that allowance, which does raise one. */
    int64_t member_bytes;

    /* 1875 MiB: a larger file is scanned in windows of this size. */
    int64_t window_bytes;

    /* 100 MiB: the largest member that libclamav may read into its heap for regular expressions. */
    int64_t regex_heap_bytes;
};

static inline struct scan_limits scan_limits_for(int64_t unpacked_bytes) {
    return (struct scan_limits){
        .unpacked_bytes = unpacked_bytes,
        .member_bytes = 2 * unpacked_bytes,
        .window_bytes = 2 * unpacked_bytes - unpacked_bytes / 8,
        .regex_heap_bytes = unpacked_bytes / 10,
    };
}
