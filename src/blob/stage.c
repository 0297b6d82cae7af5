/* An upload on its way into quarantine. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/digest.h"
#include "blob/folder.h"

#define WRITE_BACK_BYTES (8 * MIB)

struct stage {
    struct draft draft;
    struct digest *digest;
    struct sha256 sha256;
    int64_t expected_bytes;
    int64_t size_bytes;
    int64_t written_back_bytes;
};

struct stage *stage_open(struct blobs *blobs, const char *key, int64_t expected_bytes,
                         struct err *e) {
    struct stage *stage = HEAP_NEW(struct stage);
    stage->digest = digest_open();
    stage->expected_bytes = expected_bytes;
    draft_begin(&stage->draft, blobs, key);
    if (draft_hold_room(&stage->draft, expected_bytes, e) && draft_create(&stage->draft, e)) {
        return stage;
    }
    stage_close(stage, false);
    return NULL;
}

/* Sets the disk to work while more arrives, so that the final sync has little left to do. */
static void start_write_back(struct stage *stage) {
    int64_t waiting_bytes = stage->size_bytes - stage->written_back_bytes;
    if (waiting_bytes < WRITE_BACK_BYTES) return;
    sync_file_range(stage->draft.fd, stage->written_back_bytes, waiting_bytes,
                    SYNC_FILE_RANGE_WRITE);
    stage->written_back_bytes = stage->size_bytes;
}

bool stage_write(struct stage *stage, const void *bytes, size_t size, struct err *e) {
    bool is_expected = stage->size_bytes + (int64_t)size <= stage->expected_bytes;
    if (!is_expected && !draft_hold_room(&stage->draft, (int64_t)size, e)) return false;
    if (!draft_write(&stage->draft, bytes, size, e)) return false;
    digest_add(stage->digest, bytes, size);
    stage->size_bytes += (int64_t)size;
    start_write_back(stage);
    return true;
}

bool stage_finish(struct stage *stage, struct blob *blob, struct err *e) {
    stage->sha256 = digest_result(stage->digest);
    *blob = (struct blob){stage->draft.key, stage->size_bytes, stage->sha256.hex};
    return draft_publish(&stage->draft, e);
}

void stage_close(struct stage *stage, bool is_on_record) {
    if (!is_on_record) unlinkat(stage->draft.blobs->fd, stage->draft.key, 0);
    draft_close(&stage->draft);
    digest_close(stage->digest);
    free(stage);
}
