#include "model/look_alikes/copies.h"

#include <math.h>
#include <stdlib.h>

#include "model/look_alikes/cells.h"

/* All in levels of 255. */
#define PLAIN_DETAIL 1.2
#define PLAIN_CONTRAST 4.0
#define CELL_DIFFERENCE_MAX 24
#define MEAN_DIFFERENCE_MAX \
    4.0 /* a lost colour profile stays below it, and another exposure not \
         */
#define COLOUR_DIFFERENCE_MAX 12
#define SPOT_MAX 7.0
#define GRAPHIC_SPOT_MAX 5.0 /* lower, since one word may be all that differs */
#define ROUNDING_NOISE 0.6

/* The share of its detail by which a copy may differ. Resizing moves a picture by up to a pixel,
 * which matters more the smaller the copy is. */
#define DETAIL_SHARE 0.03
#define DETAIL_SHARE_PIXELS 12.0

#define SHAPE_SHARE 0.01
#define PEER_SIZE_SHARE 0.1
#define SHIFT_MAX 0.008 /* in cells: a pixel of 4000 */

bool version_can_have_copies(const struct version *v) {
    enum kind kind = v->picture.kind;
    bool is_still = kind == KIND_PHOTO || kind == KIND_GRAPHIC || kind == KIND_PANORAMA;
    return v->status == STATUS_READY && is_still && !type_is_raw(v->picture.content_type);
}

/* How far the cells stand out from their neighbours. An even change of tone does not affect it. */
struct detail {
    double mean; /* the root of the mean square */
    double most;
};

static struct detail detail_of(const int cells[LIKENESS_CELLS]) {
    struct detail detail = {0};
    for (int at = 0; at < LIKENESS_CELLS; at++) {
        double excess = abs(cell_excess(cells, LIKENESS_SIDE, at)) / 4.0;
        detail.mean += excess * excess;
        detail.most = LARGER(detail.most, excess);
    }
    detail.mean = sqrt(detail.mean / LIKENESS_CELLS);
    return detail;
}

static double detail_in(const struct likeness *likeness) {
    int cells[LIKENESS_CELLS];
    for (int at = 0; at < LIKENESS_CELLS; at++) cells[at] = likeness->brightness[at];
    return detail_of(cells).mean;
}

bool likeness_is_plain(const struct likeness *likeness) {
    double mean = 0;
    double mean_square = 0;
    for (int at = 0; at < LIKENESS_CELLS; at++) {
        double value = likeness->brightness[at];
        mean += value / LIKENESS_CELLS;
        mean_square += value * value / LIKENESS_CELLS;
    }
    return mean_square - mean * mean < PLAIN_CONTRAST * PLAIN_CONTRAST ||
           detail_in(likeness) < PLAIN_DETAIL;
}

/* Each side of the smaller picture may have been rounded by a pixel. */
static bool have_one_shape(struct dimensions one, struct dimensions other, int turns) {
    if (turns % 2) other = (struct dimensions){other.height, other.width};
    double ratio = (double)one.width * other.height / ((double)one.height * other.width);
    uint32_t shortest = SMALLER(SMALLER(one.width, one.height), SMALLER(other.width, other.height));
    return fabs(log(ratio)) <= SHAPE_SHARE + 1.0 / shortest;
}

static bool have_one_colour(const struct likeness *one, const struct likeness *other, int turns) {
    enum { SIDE = LIKENESS_COLOUR_SIDE };
    for (int at = 0; at < LIKENESS_COLOUR_CELLS; at++) {
        int turned = turned_cell(at % SIDE, at / SIDE, SIDE, turns);
        if (abs(one->blue[at] - other->blue[turned]) > COLOUR_DIFFERENCE_MAX ||
            abs(one->red[at] - other->red[turned]) > COLOUR_DIFFERENCE_MAX)
            return false;
    }
    return true;
}

/* Returns false if they are too far apart in brightness. */
static bool subtract(const struct likeness *one, const struct likeness *other, int turns,
                     int difference[LIKENESS_CELLS]) {
    double squares = 0;
    for (int at = 0; at < LIKENESS_CELLS; at++) {
        int turned = turned_cell(at % LIKENESS_SIDE, at / LIKENESS_SIDE, LIKENESS_SIDE, turns);
        difference[at] = one->brightness[at] - other->brightness[turned];
        if (abs(difference[at]) > CELL_DIFFERENCE_MAX) return false;
        squares += difference[at] * difference[at];
    }
    return sqrt(squares / LIKENESS_CELLS) <= MEAN_DIFFERENCE_MAX;
}

static uint32_t longest_side(const struct look_alike *photo) {
    return LARGER(photo->size.width, photo->size.height);
}

/* A camera that moves leaves a little detail everywhere in the difference of two pictures. A hand
 * that moves, or another word, leaves much of it in one spot. */
static bool look_the_same(const struct look_alike *one, const struct look_alike *other, int turns,
                          double *distance) {
    int difference[LIKENESS_CELLS];
    if (!have_one_shape(one->size, other->size, turns) ||
        !have_one_colour(&one->likeness, &other->likeness, turns) ||
        !subtract(&one->likeness, &other->likeness, turns, difference)) {
        return false;
    }
    struct detail left = detail_of(difference);
    bool is_graphic = one->kind == KIND_GRAPHIC || other->kind == KIND_GRAPHIC;
    if (left.most > (is_graphic ? GRAPHIC_SPOT_MAX : SPOT_MAX)) return false;

    uint32_t pixels = SMALLER(longest_side(one), longest_side(other));
    double detail = (detail_in(&one->likeness) + detail_in(&other->likeness)) / 2;
    *distance = left.mean;
    return left.mean <= ROUNDING_NOISE + detail * (DETAIL_SHARE + DETAIL_SHARE_PIXELS / pixels);
}

/* Many programs keep the time of a copy but drop its fraction of a second. */
static bool were_taken_apart(const struct taken_time *one, const struct taken_time *other) {
    if (!one->known || !other->known) return false;
    if (one->wall_s != other->wall_s) return true;
    return one->millisecond && other->millisecond && one->millisecond != other->millisecond;
}

/* Fits the difference of two pictures to their slope along one axis, by least squares. That finds a
 * shift which is far smaller than a cell. `step` is the distance to the next cell on the axis. */
static double shift_between(const struct likeness *one, const struct likeness *other, int step) {
    double along = 0;
    double squares = 1;
    for (int y = 1; y < LIKENESS_SIDE - 1; y++) {
        for (int x = 1; x < LIKENESS_SIDE - 1; x++) {
            int at = y * LIKENESS_SIDE + x;
            double slope = (one->brightness[at + step] - one->brightness[at - step]) / 2.0;
            along += slope * (one->brightness[at] - other->brightness[at]);
            squares += slope * slope;
        }
    }
    return fabs(along / squares);
}

static bool has_moved(const struct likeness *one, const struct likeness *other) {
    return hypot(shift_between(one, other, 1), shift_between(one, other, LIKENESS_SIDE)) >
           SHIFT_MAX;
}

/* For two that look the same. Copying changes a picture's size, its format, the size of its file or
 * its metadata. If none of these differs but the pixels do, one device has made two pictures.
 * Recompressing never moves a picture, but a camera does. */
static enum resemblance judge_files(const struct look_alike *one, const struct look_alike *other,
                                    int turns) {
    bool have_one_format = one->size.width == other->size.width &&
                           one->size.height == other->size.height &&
                           text_equal(one->content_type, other->content_type);
    if (!have_one_format || text_equal(one->thumbnail_sha256, other->thumbnail_sha256))
        return RESEMBLANCE_COPIES;
    if (one->kind == KIND_GRAPHIC && other->kind == KIND_GRAPHIC) return RESEMBLANCE_NONE;

    double excess_bytes = (double)llabs(one->size_bytes - other->size_bytes);
    if (excess_bytes > PEER_SIZE_SHARE * (double)LARGER(one->size_bytes, other->size_bytes) ||
        one->taken.known != other->taken.known) {
        bool is_shifted = turns == 0 && has_moved(&one->likeness, &other->likeness);
        return is_shifted ? RESEMBLANCE_PEERS : RESEMBLANCE_COPIES;
    }
    return one->taken.known ? RESEMBLANCE_NONE : RESEMBLANCE_PEERS;
}

/* A copy that has lost its metadata may lie on its side, so each turn is tried. Gives -1 if they
 * differ at every turn. */
static int find_turns(const struct look_alike *one, const struct look_alike *other,
                      double *distance) {
    for (int turns = 0; turns < 4; turns++) {
        if (look_the_same(one, other, turns, distance)) return turns;
    }
    return -1;
}

enum resemblance copies_compare(const struct look_alike *one, const struct look_alike *other,
                                double *distance) {
    if (were_taken_apart(&one->taken, &other->taken)) return RESEMBLANCE_NONE;
    int turns = find_turns(one, other, distance);
    return turns < 0 ? RESEMBLANCE_NONE : judge_files(one, other, turns);
}

int copies_rotation(const struct look_alike *one, const struct look_alike *other) {
    double distance = 0;
    int turns = find_turns(one, other, &distance);
    return turns < 0 ? 0 : turns * 90;
}

static uint32_t longest_side_among(const struct look_alike *photos, size_t count) {
    uint32_t longest = 0;
    for (size_t i = 0; i < count; i++) longest = LARGER(longest, longest_side(&photos[i]));
    return longest;
}

bool copies_may_join(const struct look_alike *ones, size_t one_count,
                     const struct look_alike *others, size_t other_count) {
    uint32_t longest =
        LARGER(longest_side_among(ones, one_count), longest_side_among(others, other_count));
    for (const struct look_alike *one = ones; one < ones + one_count; one++) {
        enum resemblance least =
            longest_side(one) < longest ? RESEMBLANCE_PEERS : RESEMBLANCE_COPIES;
        for (size_t i = 0; i < other_count; i++) {
            double distance = 0;
            if (copies_compare(one, &others[i], &distance) < least) return false;
        }
    }
    return true;
}

static int64_t pixels_of(const struct version *v) {
    return (int64_t)v->picture.upright.width * v->picture.upright.height;
}

static int larger_first(int64_t one, int64_t other) {
    return (one < other) - (one > other);
}

/* A phone's HEIC is smaller than the JPEG that is exported from it. */
static bool is_heif(const struct version *v) {
    return text_after(v->picture.content_type, "image/hei");
}

/* The most pixels win, then a capture time, a HEIC, the larger file, and the first upload. */
int copies_best_first(const struct version *a, const struct version *b) {
    int order = larger_first(pixels_of(a), pixels_of(b));
    if (!order) order = larger_first(a->picture.taken.known, b->picture.taken.known);
    if (!order) order = larger_first(is_heif(a), is_heif(b));
    if (!order) order = larger_first(a->size_bytes, b->size_bytes);
    return order ? order : larger_first(b->photo.key, a->photo.key);
}
