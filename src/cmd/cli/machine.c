#include "cmd/cli/machine.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <uv.h>

#include "base/text.h"

#define DESCRIPTORS_MAX 65536

/* The first line with that prefix, without it; "" if there is none. */
static char *read_line(struct arena *a, const char *path, const char *prefix) {
    char line[PATH_MAX];
    const char *found = NULL;
    FILE *file = fopen(path, "re");
    while (file && !found && fgets(line, sizeof line, file)) found = text_after(line, prefix);
    if (file) fclose(file);
    return text_trim(arena_text(a, found ? found : ""));
}

/* libuv 1.44 knows only the first version of cgroups. Any parent of ours may set the limit. */
static int64_t cgroup2_limit_bytes(void) {
    struct arena a = {0};
    int64_t least = INT64_MAX;
    char *group = arena_printf(&a, "%s/", read_line(&a, "/proc/self/cgroup", "0::"));
    for (char *slash; (slash = strrchr(group, '/'));) {
        *slash = '\0';
        const char *limit =
            read_line(&a, arena_printf(&a, "/sys/fs/cgroup%s/memory.max", group), "");
        int64_t bytes = 0;
        if (text_to_count(limit, &bytes)) least = SMALLER(least, bytes);
    }
    arena_release(&a);
    return least;
}

int64_t machine_memory_bytes(void) {
    uint64_t bytes = uv_get_total_memory();
    uint64_t cgroup1_bytes = uv_get_constrained_memory();
    int64_t cgroup2_bytes = cgroup2_limit_bytes();
    if (cgroup1_bytes > 0) bytes = SMALLER(bytes, cgroup1_bytes);
    return SMALLER((int64_t)bytes, cgroup2_bytes);
}

int64_t machine_swap_bytes(void) {
    struct sysinfo info;
    if (machine_memory_bytes() < (int64_t)uv_get_total_memory() || sysinfo(&info) != 0) return 0;
    return (int64_t)info.totalswap * info.mem_unit;
}

int64_t machine_claim_descriptors(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    struct rlimit raised = {SMALLER(limit.rlim_max, DESCRIPTORS_MAX), limit.rlim_max};
    return (int64_t)(setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur);
}

const char *machine_lan_address(struct arena *a) {
    uv_interface_address_t *list = NULL;
    int count = 0;
    char address[16] = "";
    if (uv_interface_addresses(&list, &count) != 0) return NULL;
    for (int i = 0; i < count && !*address; i++) {
        if (list[i].is_internal || list[i].address.address4.sin_family != AF_INET) continue;
        uv_ip4_name(&list[i].address.address4, address, sizeof address);
    }
    uv_free_interface_addresses(list, count);
    return *address ? arena_text(a, address) : NULL;
}

const char *machine_program_beside(struct arena *a, const char *name) {
    char path[PATH_MAX] = "";
    size_t size = sizeof path;
    const char *slash = uv_exepath(path, &size) == 0 ? strrchr(path, '/') : NULL;
    return slash ? arena_printf(a, "%.*s/%s", (int)(slash - path), path, name) : name;
}
