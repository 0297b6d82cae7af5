/* Whether two files that share a name belong together. Pure rules.
 *
 * A name only suggests a pair, because cameras use their numbers again. What a file is comes from
 * its bytes, and a RAW or a video joins a picture only on evidence. */
#pragma once

#include "model/path.h"
#include "model/version.h"

/* One of the files that share a folder and a stem. */
struct stem_file {
    const char *name;       /* at its sender */
    int64_t modified_ms;    /* its time there, or else when it arrived */
    struct version version; /* zeroed if its photo has been purged */
};

/* For a file whose path is not at hand. */
struct stem_file stem_file_of(const struct version *v);

/* By the type that the renderer found. A sidecar is text that has a sidecar's name. Of a purged
 * file only the name is left to go by. */
enum file_class stem_file_class(struct arena *a, const struct stem_file *file);

/* Weakest first. */
enum evidence { EVIDENCE_NONE, EVIDENCE_FILE_TIMES, EVIDENCE_CAPTURE_TIMES, EVIDENCE_IDENTIFIER };
extern const char *const evidence_names[EVIDENCE_IDENTIFIER + 1];

/* What shows that `other` is the RAW or the Live Photo video of `picture`. */
enum evidence pair_evidence(struct arena *a, const struct stem_file *picture,
                            const struct stem_file *other);

/* How likely it is that the sidecar describes `subject`: higher is likelier, and 0 is impossible.
 * Only pairs use a sidecar's ending, so it needs no more evidence, but it may have a choice. */
int sidecar_rank(struct arena *a, const struct stem_file *sidecar, const struct stem_file *subject);
