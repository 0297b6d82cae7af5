#include "scan/huge_pages.h"

#include <linux/mman.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/text.h"

/* libclamav maps its memory itself, so only the kernel can list it. A mapping that is mostly
 * untouched is left alone, since a huge page is resident as a whole. */
void huge_pages_collapse(void) {
    FILE *mappings = fopen("/proc/self/smaps", "re");
    if (!mappings) return;
    char *line = NULL;
    uintptr_t start = 0;
    size_t size = 0;
    for (size_t capacity = 0; getline(&line, &capacity, mappings) > 0;) {
        char *rest = NULL;
        uintptr_t address = strtoul(line, &rest, 16);
        const char *anonymous_kib = text_after(line, "Anonymous:");
        if (*rest == '-') {
            start = address;
            size = strtoul(rest + 1, NULL, 16) - start;
        } else if (anonymous_kib && strtoul(anonymous_kib, NULL, 10) * KIB >= size / 4 * 3) {
            madvise((void *)start, size, MADV_COLLAPSE); /* NOLINT(performance-no-int-to-ptr) */
        }
    }
    free(line);
    fclose(mappings);
}
