#include "workers/ffmpeg.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sandbox/message.h"

#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"

static bool is_program(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, R_OK | X_OK) == 0;
}

bool ffmpeg_find(char *path, size_t capacity, struct failure *failure) {
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : DEFAULT_PATH; *folder;) {
        int length = (int)strcspn(folder, ":");
        int size = snprintf(path, capacity, "%.*s/ffmpeg", length, folder);
        if (folder[0] == '/' && (size_t)size < capacity && is_program(path)) return true;
        folder += length + (folder[length] == ':');
    }
    failure_set(failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT,
                "This is a video, and its poster needs the ffmpeg package. Install it (apt install "
                "ffmpeg), then try again; no restart is needed.");
    return false;
}

static bool log_says(const struct child *child, const char *text) {
    return memmem(child->answer, child->answer_size, text, strlen(text)) != NULL;
}

/* The first line names the cause. It may begin with "[h264 @ 0x55d0c0ffee00] ". */
static void copy_message(const struct child *child, char *message, size_t capacity) {
    char line[200] = {0};
    memcpy(line, child->answer, SMALLER(child->answer_size, sizeof line - 1));
    line[strcspn(line, "\n")] = '\0';
    const char *prefix_end = line[0] == '[' ? strstr(line, "] ") : NULL;
    message_text_set(message, capacity, prefix_end ? prefix_end + 2 : line);
}

bool ffmpeg_succeeded(const struct child *child, struct failure *failure) {
    if (child->exit_status == 0) return true;
    char message[120];
    copy_message(child, message, sizeof message);
    if (log_says(child, "Cannot allocate memory")) {
        failure_set(failure, FAILURE_TRANSIENT, REASON_OUT_OF_MEMORY, "ffmpeg ran out of memory.");
    } else if (child->exit_status == COMMAND_NOT_STARTED) {
        failure_set(failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT,
                    "This is a video, and ffmpeg does not start in the sandbox. Install the "
                    "system's ffmpeg package. %s",
                    message);
    } else if (log_says(child, "Decoder (codec") || log_says(child, "no decoder found")) {
        failure_set(failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT,
                    "This is a video in a codec that the installed ffmpeg cannot decode.");
    } else {
        failure_set(failure, FAILURE_PERMANENT, REASON_CORRUPT,
                    "The video is damaged. ffmpeg says: %s", message);
    }
    return false;
}
