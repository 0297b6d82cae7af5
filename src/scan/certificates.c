#include "scan/certificates.h"

#include <clamav-version.h>
#include <string.h>
#include <unistd.h>

/* CL_ENGINE_CVDCERTSDIR. It is given by number and chosen at run time, because libclamav 1.5 has
 * the soname of 1.4: an upgrade can put it under a scanner that was built with the older header. */
#define CERTS_DIR_FIELD ((enum cl_engine_field)(CL_ENGINE_PE_DUMPCERTS + 1))
#if CLAMAV_VERSION_NUM >= 0x010500
_Static_assert(CERTS_DIR_FIELD == CL_ENGINE_CVDCERTSDIR, "libclamav has renumbered its fields");
#endif

static bool is_readable(const char *dir) {
    return dir && access(dir, R_OK | X_OK) == 0;
}

/* Where no folder is installed, the temp folder serves as one that holds no certificate. The
 * baseline and custom files then load, and libclamav refuses a database that it cannot verify. */
static const char *find_default(const struct cl_engine *engine, const char *scratch_dir) {
    const char *const places[] = {cl_engine_get_str(engine, CERTS_DIR_FIELD, NULL),
                                  "/etc/clamav/certs", "/usr/local/etc/certs"};
    for (size_t i = 0; i < COUNT(places); i++) {
        if (is_readable(places[i])) return places[i];
    }
    return scratch_dir;
}

bool certificates_configure(struct cl_engine *engine, const struct engine_config *config,
                            struct err *e) {
    if (strverscmp(cl_retver(), "1.5") < 0) return true;

    const char *dir = config->certs_dir;
    if (dir && !is_readable(dir)) return fail_errno(e, "cannot read %s, of CVD_CERTS_DIR", dir);
    if (!dir) dir = find_default(engine, config->scratch_dir);

    /* cl_engine_set_str frees the old value before it copies the new one. */
    if (dir == cl_engine_get_str(engine, CERTS_DIR_FIELD, NULL)) return true;
    cl_error_t result = cl_engine_set_str(engine, CERTS_DIR_FIELD, dir);
    return result == CL_SUCCESS ||
           fail(e, ERR_IO, "cannot set libclamav's certificates folder: %s", cl_strerror(result));
}
