#include "cmd/cli/machine.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <uv.h>

#include "base/text.h"

#define DESCRIPTORS_MAX 65536

/* What follows the label in the first line that has it; "" if there is none. */
static char *read_line(struct arena *a, const char *path, const char *label) {
    char line[PATH_MAX];
    const char *found = NULL;
    FILE *file = fopen(path, "re");
    while (file && !found && fgets(line, sizeof line, file)) found = strstr(line, label);
    if (file) fclose(file);
    return text_trim(arena_text(a, found ? found + strlen(label) : ""));
}

/* Any parent of our cgroup may set the limit, and libuv looks at none of them. `label` marks the
 * hierarchy's line in /proc/self/cgroup. */
static int64_t cgroup_limit_bytes(const char *label, const char *mount, const char *file) {
    struct arena a = {0};
    int64_t least = INT64_MAX;
    char *group = arena_printf(&a, "%s/", read_line(&a, "/proc/self/cgroup", label));
    for (char *slash; (slash = strrchr(group, '/'));) {
        *slash = '\0';
        const char *limit = read_line(&a, arena_printf(&a, "%s%s/%s", mount, group, file), "");
        int64_t bytes = 0;
        if (text_to_count(limit, &bytes)) least = SMALLER(least, bytes);
    }
    arena_release(&a);
    return least;
}

int64_t machine_memory_bytes(void) {
    int64_t bytes = (int64_t)uv_get_total_memory();
    int64_t cgroup1_bytes =
        cgroup_limit_bytes(":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes");
    int64_t cgroup2_bytes = cgroup_limit_bytes("0::", "/sys/fs/cgroup", "memory.max");
    return SMALLER(bytes, SMALLER(cgroup1_bytes, cgroup2_bytes));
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
