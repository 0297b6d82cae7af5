#include "verdicts.h"

#include <string.h>

#include "base/text.h"

#define MARKER "a marker that only these tests look for"

void write_samples(void) {
    /* In two pieces, so that no scanner takes this file or its program for the sample. */
    static const char *volatile const front = "X5O!P%@AP[4\\PZX54(P^)7CC)7}$EICAR-STAN";
    const char *eicar = arena_printf(&rig.arena, "%sDARD-ANTIVIRUS-TEST-FILE!$H+H*", front);
    rig_write("eicar", eicar, strlen(eicar));

    char hex[2 * sizeof MARKER];
    text_to_hex(hex, MARKER, strlen(MARKER));
    rig_write("marker", MARKER, strlen(MARKER));
    rig_shell("echo '" MARKER_NAME ":0:*:%s' >signatures/marker.ndb", hex);
    rig_shell("convert -size 300x200 -seed 1 xc: +noise Random photo.jpg");
}

void assert_clean(const struct scan *scan) {
    assert_failure(&scan->failure, FAILURE_NONE, REASON_NONE);
    assert_false(scan->infected);
}

void assert_infected(const struct scan *scan, const char *name) {
    assert_failure(&scan->failure, FAILURE_NONE, REASON_NONE);
    assert_true(scan->infected);
    assert_string_equal(scan->malware_name, name);
}

void assert_unscannable(const struct scan *scan, const char *cause) {
    assert_failure(&scan->failure, FAILURE_SECURITY_SUSPICIOUS, REASON_UNSCANNABLE);
    assert_false(scan->infected);
    assert_contains(scan->failure.detail, cause);
}
