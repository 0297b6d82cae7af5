#include "blob/output.h"

#include <stdlib.h>

#include "blob/folder.h"

struct blob_output {
    struct draft draft;
};

struct blob_output *blob_output_open(struct blobs *blobs, const char *key, int64_t max_bytes,
                                     struct err *e) {
    struct blob_output *output = HEAP_NEW(struct blob_output);
    draft_begin(&output->draft, blobs, key);
    if (draft_reserve_space(&output->draft, max_bytes, e) && draft_create(&output->draft, e))
        return output;
    blob_output_close(output);
    return NULL;
}

int blob_output_fd(const struct blob_output *output) {
    return output->draft.fd;
}

int64_t blob_output_size(const struct blob_output *output) {
    return blob_size(output->draft.blobs, output->draft.name);
}

bool blob_output_finish(struct blob_output *output, struct hash *hash, struct err *e) {
    struct blob written = {.key = output->draft.name, .size_bytes = blob_output_size(output)};
    return blob_hash(output->draft.blobs, written, hash, e) && draft_publish(&output->draft, e);
}

void blob_output_close(struct blob_output *output) {
    draft_close(&output->draft);
    free(output);
}
