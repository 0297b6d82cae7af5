#include "sandbox/message.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/text.h"

union rights {
    struct cmsghdr alignment;
    char bytes[CMSG_SPACE(sizeof(int) * JOB_FD_COUNT)];
};

void job_fds_close(struct job_fds *fds) {
    while (fds->count > 0) close(fds->fds[--fds->count]);
}

bool message_send(int socket, struct message message, const struct job_fds *fds) {
    message.protocol = WORKER_PROTOCOL;
    union rights rights = {.bytes = {0}};
    struct iovec part = {&message, sizeof message};
    struct msghdr packet = {.msg_iov = &part, .msg_iovlen = 1};
    if (fds) {
        size_t size = sizeof(int) * fds->count;
        packet.msg_control = &rights;
        packet.msg_controllen = CMSG_SPACE(size);
        rights.alignment.cmsg_level = SOL_SOCKET;
        rights.alignment.cmsg_type = SCM_RIGHTS;
        rights.alignment.cmsg_len = CMSG_LEN(size);
        memcpy(rights.bytes + CMSG_LEN(0), fds->fds, size);
    }
    return TEMP_FAILURE_RETRY(sendmsg(socket, &packet, MSG_NOSIGNAL)) >= 0;
}

bool message_receive(int socket, struct message *message, struct job_fds *fds) {
    union rights rights = {.bytes = {0}};
    struct iovec part = {message, sizeof *message};
    struct msghdr packet = {.msg_iov = &part, .msg_iovlen = 1};
    if (fds) {
        packet.msg_control = &rights;
        packet.msg_controllen = CMSG_LEN(sizeof fds->fds);
        fds->count = 0;
    }
    ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket, &packet, MSG_TRUNC));
    if (size == 0) errno = EPIPE;
    if (size <= 0) return false;

    if (fds && rights.alignment.cmsg_type == SCM_RIGHTS) {
        fds->count = (rights.alignment.cmsg_len - CMSG_LEN(0)) / sizeof(int);
        memcpy(fds->fds, rights.bytes + CMSG_LEN(0), sizeof(int) * fds->count);
    }
    if ((size_t)size == sizeof *message && message->protocol == WORKER_PROTOCOL) return true;
    if (fds) job_fds_close(fds);
    errno = EPROTO;
    return false;
}

static bool is_printable(char c) {
    return c >= ' ' && c <= '~';
}

bool message_text_is_valid(const char *field, size_t capacity) {
    size_t length = 0;
    while (length < capacity && is_printable(field[length])) length++;
    return length < capacity && field[length] == '\0';
}

void message_text_set(char *field, size_t capacity, const char *text) {
    text_copy(field, capacity, text);
    for (char *c = field; *c; c++) {
        if (!is_printable(*c)) *c = '?';
    }
}

/* The file is sparse. The child shares its offset with the server, which learns from it how long
 * the answer is. */
int answer_file_open(size_t max_bytes) {
    int fd = memfd_create("answer", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd < 0) return -1;
    if (ftruncate(fd, (off_t)max_bytes) == 0 &&
        fcntl(fd, F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL) == 0)
        return fd;
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}
