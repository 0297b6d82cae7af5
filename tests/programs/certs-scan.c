/* The real scanner on a libclamav that treats certificates as version 1.5 does: cl_load fails if
 * the folder is missing, and a folder of signatures that holds daily.cvd.sign needs clamav.crt.
 * It is linked with these functions in place of libclamav's. */
#include <clamav.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "scan/program.h"

#define CERTS_DIR_FIELD 37 /* CL_ENGINE_CVDCERTSDIR in the header of 1.5 */

__typeof__(cl_retver) retver_1_5;
__typeof__(cl_engine_get_str) get_str_1_5;
__typeof__(cl_engine_set_str) set_str_1_5, real_set_str __asm__("__real_cl_engine_set_str");
__typeof__(cl_load) load_1_5, real_load __asm__("__real_cl_load");

static char certs_dir[PATH_MAX] = "/nonexistent/certs";

const char *retver_1_5(void) {
    return "1.5.0";
}

const char *get_str_1_5(UNUSED const struct cl_engine *engine, enum cl_engine_field field,
                        int *err) {
    if (err) *err = CL_SUCCESS;
    return (int)field == CERTS_DIR_FIELD ? certs_dir : NULL;
}

cl_error_t set_str_1_5(struct cl_engine *engine, enum cl_engine_field field, const char *str) {
    cl_error_t result = real_set_str(engine, field, str);
    if ((int)field != CERTS_DIR_FIELD) return result;
    TEXT_COPY(certs_dir, str);
    return CL_SUCCESS; /* a real libclamav before 1.5 has refused the field */
}

static bool holds(const char *dir, const char *name) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", dir, name);
    return access(path, R_OK) == 0;
}

cl_error_t load_1_5(const char *path, struct cl_engine *engine, unsigned *signo,
                    unsigned dboptions) {
    if (!holds(certs_dir, ".")) return CL_ECVD;
    if (holds(path, "daily.cvd.sign") && !holds(certs_dir, "clamav.crt")) return CL_EVERIFY;
    return real_load(path, engine, signo, dboptions);
}

int main(int argc, char **argv) {
    (void)argc;
    scan_program_main(argv, MIB);
}
