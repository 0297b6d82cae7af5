/* Decides whether two files belong together.
 *
 * A name only suggests a pair, because cameras reuse their numbers. So a file's class comes from
 * its bytes, and a RAW file or a video is paired with a picture only on further evidence. */
#pragma once

#include "model/names/stems.h"
#include "model/version.h"

/* A candidate for a pair. */
struct stem_file {
    const char *name;       /* its name on the sender's device */
    int64_t modified_ms;    /* its modification time there, or else when it arrived */
    struct version version; /* zeroed if its photo has been purged */
};

/* Makes one from a version alone, for when its path is not known. */
struct stem_file stem_file_of(const struct version *v);

/* Classifies a file by the type that the renderer found. A sidecar is a text file with a sidecar's
 * ending. A file whose photo has been purged is classified by its name. */
enum file_class stem_file_class(struct arena *a, const struct stem_file *file);

/* Weakest first. */
enum evidence {
    EVIDENCE_NONE,
    EVIDENCE_FILE_TIMES,
    EVIDENCE_NAMES,
    EVIDENCE_CAPTURE_TIMES,
    EVIDENCE_IDENTIFIER,
};
extern const char *const evidence_names[EVIDENCE_IDENTIFIER + 1];

/* What shows that `other` is the RAW or the Live Photo video of `picture`, given how well their
 * names match. */
enum evidence pair_evidence(struct arena *a, const struct stem_file *picture,
                            const struct stem_file *other, enum name_match names);

/* How likely it is that the sidecar describes `subject`: higher is likelier, and 0 is impossible.
 * A sidecar always belongs to some file of its name, so the rank only chooses among them. */
int sidecar_rank(struct arena *a, const struct stem_file *sidecar, const struct stem_file *subject);
