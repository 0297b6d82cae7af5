/* The first half of `restore --from-s3`. It downloads a snapshot into a backup folder (repo.h),
 * from which the library is then restored as from any other. A later run keeps the files that are
 * already there. */
#pragma once

#include "cmd/backup/repo.h"

struct bucket_restore;

/* Unlocks the bucket, and chooses the snapshot. It writes nothing. NULL on failure. */
struct bucket_restore *bucket_restore_open(struct cli *cli, struct err *e);
void bucket_restore_close(struct bucket_restore *b); /* It may be NULL. */

void bucket_restore_print_list(struct bucket_restore *b);

/* After the download: whether the snapshot's file at that position was left in the bucket, because
 * it was evicted and local_originals is a size. */
bool bucket_restore_has_left(const struct bucket_restore *b, size_t position);

/* *names gets the chosen snapshot, and after it the newest if that is another, since that one knows
 * which links and tokens were revoked later. An original that is missing or damaged in the bucket
 * is left out. The snapshot lists it as `missing` if the store had never confirmed it. */
MUST_USE bool bucket_restore_download(struct bucket_restore *b, const char *repo,
                                      struct snapshot_names *names, struct err *e);
