/* HEIF, JPEG XL, MP4 and MOV. A box that is not known becomes a blank one of the type "free". Of
 * `mdat`, only that is kept to which a picture or a sound points. */
#include "base/text.h"
#include "render/redact/formats.h"

#define FRAGMENT_INDEXES "styp,sidx,mfra"

/* Frames of other codecs, such as Motion JPEG, can have EXIF inside. */
#define VIDEO_CODECS \
    "avc1,avc3,hvc1,hev1,dvh1,dvhe,av01,vp08,vp09,mp4v,s263,h263,apco,apcs,apcn,apch,ap4h,ap4x"

enum { VERSION_BYTES = 4 };

/* No box is among its own descendants, so the walk is at most six deep. */
static const struct container {
    const char *type;
    const char *whole;  /* the children that are kept as they are */
    const char *opened; /* those that are containers themselves */
} containers[] = {
    {"moov", "mvhd,iods", "trak,mvex"},
    {"mvex", "mehd,trex", NULL},
    {"trak", "tkhd,edts,tapt", "mdia,tref"},
    {"tref", "auxl,prem,thmb,vdep,sbas", NULL},
    {"mdia", "mdhd,hdlr,elng", "minf"},
    {"minf", "vmhd,smhd,hdlr,dinf", "stbl"},
    {"stbl", "stsd,stts,ctts,cslg,stss,stps,sdtp,stsc,stsz,stco,co64,sgpd,sbgp", NULL},
    {"moof", "mfhd", "traf"},
    {"traf", "tfhd,tfdt,trun,sdtp,sgpd,sbgp", NULL},
    {"meta", "hdlr,dinf,pitm,iloc,iinf,iref,grpl", "iprp,idat"},
    {"iprp", "ipma", "ipco"},
    {"ipco",
     "hvcC,lhvC,av1C,avcC,ispe,irot,imir,clap,pasp,pixi,auxC,rloc,a1op,a1lx,lsel,oinf,tols,"
     "colr,clli,mdcv,cclv,amve,reve,ndwt",
     NULL},
};

struct walk {
    struct plan *plan;
    bool has_dropped_track;
    bool is_fragmented;
};

static bool is_one_of(struct movie_box box, const char *types) {
    return types && code_is_one_of(box.type, types);
}

static void keep_head(struct plan *p, uint64_t head, struct movie_box box) {
    plan_keep(p, head, box.start - head);
    plan_keep(p, box.end, 0);
}

static void make_free(struct plan *p, uint64_t head, struct movie_box box) {
    plan_keep(p, head, box.start - head);
    if (!is_one_of(box, "free,skip,wide")) plan_patch(p, head + 4, "free", 4);
}

static bool is_track_of(struct plan *p, struct movie_box trak, const char *handlers) {
    struct movie_box hdlr = movie_box_find(trak, "mdia/hdlr");
    return hdlr.end - hdlr.start >= 12 && plan_says_one_of(p, hdlr.start + 8, handlers);
}

static bool plan_track(struct plan *p, struct movie_box trak) {
    struct movie_box stbl = movie_box_find(trak, "mdia/minf/stbl");
    struct movie_box codecs = movie_box_skip(movie_box_find(stbl, "stsd"), 8);
    bool is_valid = is_track_of(p, trak, "soun");
    for (struct movie_box codec; !is_valid && movie_box_take(&codecs, &codec);) {
        if (!plan_step(p) || !is_one_of(codec, VIDEO_CODECS)) return false;
    }
    return plan_samples(p, stbl, is_valid);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool plan_children(struct walk *w, struct movie_box parent) {
    const struct container *c = containers;
    while (c < containers + COUNT(containers) && !text_equal(c->type, parent.type)) c++;
    if (c == containers + COUNT(containers)) return true; /* it holds data, and no boxes */

    struct plan *p = w->plan;
    struct movie_box box;
    for (uint64_t head = parent.start; movie_box_take(&parent, &box); head = box.end) {
        if (!plan_step(p) || box.is_cut) return false;
        bool is_track = is_one_of(box, "trak");
        bool is_dropped = is_track && !is_track_of(p, box, "vide,soun,pict,auxv");
        w->has_dropped_track |= is_dropped;
        if (is_one_of(box, c->whole)) {
            plan_keep(p, head, box.end - head);
        } else if (is_one_of(box, c->opened) && !is_dropped) {
            plan_keep(p, head, box.start - head);
            if (!plan_children(w, box) || (is_track && !plan_track(p, box))) return false;
        } else {
            make_free(p, head, box);
        }
    }
    return true;
}

static bool plan_meta(struct walk *w, struct movie_box meta) {
    plan_keep(w->plan, meta.start, VERSION_BYTES);
    meta = movie_box_skip(meta, VERSION_BYTES);
    return plan_children(w, meta) && plan_items(w->plan, meta);
}

/* The contents of a box at the top. A fragment's samples are not told apart, so all are kept. */
static bool plan_contents(struct walk *w, struct movie_box box) {
    w->is_fragmented |= is_one_of(box, "moof");
    if (is_one_of(box, "meta")) return plan_meta(w, box);
    if (is_one_of(box, "moov,moof")) return plan_children(w, box);
    if (is_one_of(box, "Exif"))
        plan_exif_item(w->plan, box.start, box.end);
    else if (w->is_fragmented || !is_one_of(box, "mdat"))
        plan_keep(w->plan, box.start, box.end - box.start);
    return true;
}

/* Boxes are made free only up to the last known one, where the file then ends. A second `ftyp` or
 * `moov` starts another file. */
static bool plan_file(struct plan *p, const char *known) {
    struct walk w = {.plan = p};
    struct movie_box rest = {.source = &p->source, .end = p->source.size};
    struct movie_box unknown = rest;
    struct movie_box box;
    bool has_movie = false;
    for (uint64_t head = 0; movie_box_take(&rest, &box) && plan_step(p); head = box.end) {
        if (is_one_of(box, "ftyp") && head > 12) break;
        if (is_one_of(box, "moov") && has_movie) break;
        if (!is_one_of(box, known)) continue;
        has_movie |= is_one_of(box, "moov");

        unknown.end = head;
        struct movie_box passed;
        for (uint64_t at = unknown.start; movie_box_take(&unknown, &passed); at = passed.end)
            make_free(p, at, passed);
        unknown.start = box.end;
        keep_head(p, head, box);
        if (!plan_contents(&w, box)) return false;
    }
    return !(w.is_fragmented && w.has_dropped_track);
}

bool plan_movie(struct plan *p) {
    return plan_file(p, "ftyp,moov,mdat,moof," FRAGMENT_INDEXES);
}

bool plan_heif(struct plan *p) {
    return plan_file(p, "ftyp,meta,moov,mdat");
}

/* A bare codestream has no place for metadata. */
bool plan_jxl(struct plan *p) {
    if (!PLAN_SAYS(p, 0, "\xff\x0a")) return plan_file(p, "JXL ,ftyp,jxll,jxli,jxlc,jxlp,Exif");
    plan_keep(p, 0, p->source.size);
    return true;
}
