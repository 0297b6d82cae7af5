/* The messages between the server and a worker's parent process, over a SOCK_SEQPACKET socket.
 *
 *     parent                              server
 *     READY, FAILED or CANNOT_CONFINE ->
 *                                     <-  RUN, with the job's descriptors
 *                                     <-  KILL, perhaps
 *     ENDED or NOT_FORKED             ->
 *                                     <-  PING, while jobs run
 *     PONG                            ->
 *
 * A child never holds this socket. It writes its answer to a memory file that cannot grow, which
 * the server reads once the child has ended. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Raise it with any change to a message, a request or an answer. */
#define WORKER_PROTOCOL 9

/* A worker is started as PROGRAM --confined|--allow-unconfined [ARGUMENT...], with the socket as
 * WORKER_SOCKET_FD. If its first argument is --command, each of its children executes another
 * program. With --open-output that program may open its output by name, and with --background it
 * runs at the lowest priority. With --read-data it may read the system's fonts, and the data files
 * of Poppler and Tesseract. */
#define WORKER_OPTION_CONFINED "--confined"
#define WORKER_OPTION_ALLOW_UNCONFINED "--allow-unconfined"
#define WORKER_OPTION_COMMAND "--command"
#define WORKER_OPTION_OPEN_OUTPUT "--open-output"
#define WORKER_OPTION_BACKGROUND "--background"
#define WORKER_OPTION_READ_DATA "--read-data"
#define WORKER_SOCKET_FD 3

/* The exit status of a child that could not execute its command. The dynamic loader uses the same
 * one if a library is missing. */
#define COMMAND_NOT_STARTED 127

enum message_type {
    MESSAGE_READY,          /* body: the program's greeting */
    MESSAGE_FAILED,         /* body: the problem, as text */
    MESSAGE_CANNOT_CONFINE, /* likewise */
    MESSAGE_RUN,            /* body: the program's request */
    MESSAGE_KILL,
    MESSAGE_ENDED,
    MESSAGE_NOT_FORKED, /* status: errno */
    MESSAGE_PING,
    MESSAGE_PONG,
};

struct message {
    uint32_t protocol; /* set by message_send */
    uint32_t type;
    uint64_t job;
    int64_t cpu_us;
    int32_t status; /* as from wait */
    uint16_t has_seccomp;
    uint16_t has_landlock;
    char body[2048];
};

/* The request for a parent that was started with --command. */
struct command_request {
    int64_t memory_bytes;
    int64_t file_max_bytes; /* 0 for no limit */
    uint32_t argument_count;
    char arguments[2028]; /* the program's path and then its arguments, each with its NUL */
};
_Static_assert(sizeof(struct command_request) <= sizeof((struct message *)0)->body,
               "a request fits a message");

/* The descriptors of a job, in this order. The extra one is a scan's temp folder, or the file
 * that ffmpeg writes to; other jobs have none. */
enum { JOB_FD_INPUT, JOB_FD_ANSWER, JOB_FD_EXTRA, JOB_FD_COUNT };
struct job_fds {
    int fds[JOB_FD_COUNT];
    size_t count;
};
void job_fds_close(struct job_fds *fds);

/* Both block if the socket does, and set errno on failure: EPIPE once the peer is gone, EPROTO for
 * a message of another shape. `fds` may be NULL; descriptors that arrive are then dropped. */
bool message_send(int socket, struct message message, const struct job_fds *fds);
bool message_receive(int socket, struct message *message, struct job_fds *fds);

/* Whether a text field from a worker ends within its capacity and holds only printable ASCII. */
bool message_text_is_valid(const char *field, size_t capacity);
#define TEXT_IS_VALID(array) message_text_is_valid(array, sizeof(array))

/* Fills a field with as much of `text` as fits, with '?' for all that is not printable ASCII. */
void message_text_set(char *field, size_t capacity, const char *text);
#define TEXT_SET(array, text) message_text_set(array, sizeof(array), text)

/* Opens an empty memory file for an answer of at most max_bytes. Returns -1, with errno set, on
 * failure. */
int answer_file_open(size_t max_bytes);
