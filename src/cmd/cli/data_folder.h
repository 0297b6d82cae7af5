/* Creates and opens the data folder, and manages its lock file and its Unix socket. */
#pragma once

#include "base/err.h"

struct data_folder {
    int fd;
    int lock_fd;
    bool is_read_only;    /* its locks can only be shared */
    char socket_path[64]; /* through /proc/self/fd, since a socket's path must be short */
};

/* Under root, the process becomes the folder's owner, so that it leaves no file of root's. */
MUST_USE bool data_folder_open(struct data_folder *folder, const char *path, bool may_create,
                               struct err *e);

/* With `keeps_root`, root stays the saved id, to which a thread may go back. */
MUST_USE bool data_folder_become_owner(int fd, const char *path, bool keeps_root, struct err *e);

/* Opens an existing library, with root as the saved id. With `only_reads`, its disk may be
 * read-only or full. */
MUST_USE bool data_folder_open_keeping_root(struct data_folder *folder, const char *path,
                                            bool only_reads, struct err *e);
void data_folder_close(struct data_folder *folder); /* Gives up every lock. */

enum folder_lock {
    LOCK_WRITER,  /* whoever has the database open: `serve`, or a command on its own */
    LOCK_SERVE,   /* `serve`, from its first moment, so that a second one is refused at once */
    LOCK_CLIENTS, /* shared by commands that use another's server, which must outlast them */
};
enum folder_lock_mode { LOCK_TRY, LOCK_TRY_SHARE, LOCK_WAIT, LOCK_SHARE, LOCK_RELEASE };

bool data_folder_lock(struct data_folder *folder, enum folder_lock lock,
                      enum folder_lock_mode mode);

/* Only the holder of LOCK_WRITER may bind or unbind the socket. */
MUST_USE bool data_folder_bind(struct data_folder *folder, int *socket_fd, struct err *e);
void data_folder_unbind(struct data_folder *folder);

bool data_folder_is_served(struct data_folder *folder); /* Someone listens on its socket. */
