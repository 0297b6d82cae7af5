#include "model/pairing.h"

#include <stdlib.h>

#include "model/date.h"
#include "model/file_names.h"

#define LIVE_MAX_MS (10 * SECOND_MS) /* a Live Photo plays for three seconds */
#define LIVE_MAX_BYTES (32 * MIB)
#define CAPTURE_GAP_MAX_MS (10 * SECOND_MS)
#define FILE_GAP_MAX_MS MINUTE_MS
#define ARRIVAL_GAP_MAX_MS HOUR_MS
#define ZONE_STEP_MS (15 * MINUTE_MS)
#define ZONE_MAX_MS (14 * HOUR_MS)

const char *const evidence_names[EVIDENCE_IDENTIFIER + 1] = {
    [EVIDENCE_FILE_TIMES] = "their file times agree",
    [EVIDENCE_NAMES] = "they are named as only pairs are",
    [EVIDENCE_CAPTURE_TIMES] = "their capture times agree",
    [EVIDENCE_IDENTIFIER] = "they have the same content identifier",
};

struct stem_file stem_file_of(const struct version *v) {
    bool has_time = v->file_time_ms != TIME_UNKNOWN;
    return (struct stem_file){v->filename, has_time ? v->file_time_ms : v->created_ms, *v};
}

enum file_class stem_file_class(struct arena *a, const struct stem_file *file) {
    const char *type = file->version.picture.content_type;
    enum file_class named = name_file_class(a, file->name);
    if (!file->version.key) return named;
    if (type_is_raw(type)) return FILE_RAW;
    if (text_after(type, "image/")) return FILE_PICTURE;
    if (text_after(type, "video/")) return FILE_VIDEO;
    bool is_text = text_equal(type, "text/plain") || text_equal(type, "application/rdf+xml");
    return named == FILE_SIDECAR && is_text ? FILE_SIDECAR : FILE_OTHER;
}

/* A date without a time of day is too coarse to count. */
static bool has_capture_time(const struct stem_file *file) {
    const struct taken_time *taken = &file->version.picture.taken;
    return taken->known && taken->precision == PRECISION_SECOND;
}

/* Whether two clock readings could be one moment in two time zones. */
static bool agree_in_some_zone(int64_t one_ms, int64_t other_ms) {
    int64_t gap_ms = llabs(one_ms - other_ms) + CAPTURE_GAP_MAX_MS;
    return gap_ms <= ZONE_MAX_MS + 2 * CAPTURE_GAP_MAX_MS &&
           gap_ms % ZONE_STEP_MS <= 2 * CAPTURE_GAP_MAX_MS;
}

/* A video's header is in UTC on phones and in local time on cameras, and many pictures name no
 * zone. A RAW has the very time of its picture. */
static bool capture_times_agree(const struct taken_time *still, const struct taken_time *other,
                                enum file_class file_class) {
    if (llabs(still->wall_s - other->wall_s) * SECOND_MS <= CAPTURE_GAP_MAX_MS) return true;
    if (still->has_offset && other->has_offset)
        return llabs(date_instant_ms(still) - date_instant_ms(other)) <= CAPTURE_GAP_MAX_MS;
    bool is_in_utc = still->is_utc || other->is_utc ||
                     (file_class == FILE_VIDEO && other->has_offset && other->offset_minutes == 0);
    return is_in_utc && agree_in_some_zone(still->wall_s * SECOND_MS, other->wall_s * SECOND_MS);
}

static bool modified_together(const struct stem_file *one, const struct stem_file *other) {
    return llabs(one->modified_ms - other->modified_ms) <= FILE_GAP_MAX_MS;
}

static bool has_own_file_time(const struct stem_file *file) {
    return file->version.file_time_ms != TIME_UNKNOWN;
}

/* For files of which at most one has a capture time. A file that came without a modification time
 * has its time of arrival in modified_ms. If the other file has a capture time, arriving together
 * is no evidence, because an old picture may be uploaded beside an unrelated new video. */
static bool file_times_agree(const struct stem_file *one, const struct stem_file *other) {
    const struct stem_file *dated = has_capture_time(one) ? one : other;
    const struct stem_file *undated = dated == one ? other : one;
    const struct taken_time *taken = &dated->version.picture.taken;
    if (!has_capture_time(dated)) return modified_together(one, other);
    if (has_own_file_time(one) && has_own_file_time(other) && modified_together(one, other))
        return true;
    return agree_in_some_zone(taken->wall_s * SECOND_MS, undated->modified_ms);
}

static bool may_be_live_clip(struct arena *a, const struct stem_file *video) {
    int64_t duration_ms = video->version.picture.duration_ms;
    return duration_ms > 0 && duration_ms <= LIVE_MAX_MS &&
           video->version.size_bytes <= LIVE_MAX_BYTES && !name_is_film(a, video->name);
}

enum evidence pair_evidence(struct arena *a, const struct stem_file *picture,
                            const struct stem_file *other, enum name_match names) {
    const struct picture *still = &picture->version.picture;
    const struct picture *found = &other->version.picture;
    enum file_class file_class = stem_file_class(a, other);
    if (!picture->version.key || stem_file_class(a, picture) != FILE_PICTURE) return EVIDENCE_NONE;
    if (file_class != FILE_RAW && file_class != FILE_VIDEO) return EVIDENCE_NONE;

    if (*still->content_id && *found->content_id) {
        bool is_same = text_equal(still->content_id, found->content_id);
        return is_same && (names || file_class == FILE_VIDEO) ? EVIDENCE_IDENTIFIER : EVIDENCE_NONE;
    }
    if (names == MATCH_NONE) return EVIDENCE_NONE;
    if (file_class == FILE_VIDEO && !may_be_live_clip(a, other)) return EVIDENCE_NONE;
    if (has_capture_time(picture) && has_capture_time(other)) {
        bool agree = capture_times_agree(&still->taken, &found->taken, file_class);
        return agree ? EVIDENCE_CAPTURE_TIMES : EVIDENCE_NONE;
    }
    if (names == MATCH_PAIR_ONLY) return EVIDENCE_NAMES;
    if (names == MATCH_LOOSE) return EVIDENCE_NONE;
    return file_times_agree(picture, other) ? EVIDENCE_FILE_TIMES : EVIDENCE_NONE;
}

/* Files that are picked in the page have no folder, so the group of a sidecar may hold pictures of
 * many years. */
static bool were_uploaded_together(const struct stem_file *sidecar,
                                   const struct stem_file *subject) {
    int64_t gap_ms = llabs(sidecar->version.created_ms - subject->version.created_ms);
    return !version_came_by_path(&sidecar->version) && gap_ms <= ARRIVAL_GAP_MAX_MS;
}

/* Each entry of `reasons` is one bit of the rank, so it outweighs all that follow it. The last two
 * break ties: editors write XMP files mostly for RAW files, and Apple writes AAE files for
 * pictures. */
int sidecar_rank(struct arena *a, const struct stem_file *sidecar,
                 const struct stem_file *subject) {
    enum file_class file_class = stem_file_class(a, subject);
    if (file_class == FILE_SIDECAR || file_class == FILE_OTHER) return 0;
    bool is_xmp = text_equal_any_case(file_name_extension(sidecar->name), ".xmp");
    const bool reasons[] = {
        true,
        name_is_sidecar_of(a, sidecar->name, subject->name),
        name_match(a, subject->name, sidecar->name) != MATCH_LOOSE,
        modified_together(sidecar, subject),
        subject->version.key && !subject->version.photo.deleted_ms,
        were_uploaded_together(sidecar, subject),
        is_xmp && file_class == FILE_RAW,
        file_class == FILE_PICTURE,
    };
    int rank = 0;
    for (size_t i = 0; i < COUNT(reasons); i++) rank = 2 * rank + reasons[i];
    return rank;
}
