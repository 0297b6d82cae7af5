/* notified NAME
 *
 * Listens as systemd does at NOTIFY_SOCKET. Prints "bound", and then each datagram as a line. */
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

int main(int argc, char **argv) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (argc != 2 || strlen(argv[1]) >= sizeof address.sun_path) return 2;
    size_t length = strlen(argv[1]);
    memcpy(address.sun_path, argv[1], length);
    if (*argv[1] == '@') address.sun_path[0] = '\0';

    int fd = socket(AF_UNIX, SOCK_DGRAM, 0);
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length);
    if (fd < 0 || bind(fd, (struct sockaddr *)&address, size) != 0) {
        perror(argv[1]);
        return 1;
    }
    setlinebuf(stdout);
    puts("bound");
    char message[256];
    for (ssize_t got; (got = recv(fd, message, sizeof message, 0)) >= 0;) {
        printf("%.*s\n", (int)got, message);
    }
    return 1;
}
