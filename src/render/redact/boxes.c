/* Redacts HEIF, JPEG XL, MP4 and MOV. A box that is not listed here has its content zeroed and its
 * type changed to "free", which readers skip. In `mdat`, only the bytes that belong to an image or
 * to a video or audio track are kept. */
#include "base/text.h"
#include "render/redact/formats.h"

#define FRAGMENT_INDEXES "styp,sidx,mfra"

/* The codecs whose frames are kept. A video in any other is refused, since frames such as those of
 * Motion JPEG can have EXIF inside. */
#define VIDEO_CODECS \
    "avc1,avc3,hvc1,hev1,dvh1,dvhe,av01,vp08,vp09,mp4v,s263,h263,apco,apcs,apcn,apch,ap4h,ap4x"

enum { VERSION_BYTES = 4 };

/* What is kept inside each container box. No type can contain itself, even indirectly, so the
 * recursion is at most six levels deep. */
static const struct container {
    const char *type;
    const char *whole;    /* the children that are kept as they are */
    const char *filtered; /* the children whose own children are filtered in turn */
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
    bool has_dropped_track; /* one that is neither pictures nor audio, such as a GPS log */
    bool is_fragmented;
};

static bool is_one_of(struct box box, const char *types) {
    return types && code_is_one_of(box.type, types);
}

static void keep_header(struct plan *p, struct box box) {
    plan_keep(p, box.header, box.start - box.header);
}

static void make_free(struct plan *p, struct box box) {
    keep_header(p, box);
    if (!is_one_of(box, "free,skip,wide")) plan_patch(p, box.header + 4, "free", 4);
}

static bool is_track_of(struct plan *p, struct box trak, const char *handlers) {
    struct box hdlr = box_find(trak, "mdia/hdlr");
    return box_bytes(hdlr) >= 12 && plan_says_one_of(p, hdlr.start + 8, handlers);
}

static bool plan_track(struct plan *p, struct box trak) {
    struct box stbl = box_find(trak, "mdia/minf/stbl");
    struct box codecs = box_skip(box_find(stbl, "stsd"), 8);
    bool is_audio = is_track_of(p, trak, "soun");
    for (struct box codec; !is_audio && box_next(&codecs, &codec);) {
        if (!plan_step(p) || !is_one_of(codec, VIDEO_CODECS)) return false;
    }
    return plan_samples(p, stbl, is_audio);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool plan_children(struct walk *w, struct box parent) {
    const struct container *c = containers;
    while (c < containers + COUNT(containers) && !text_equal(c->type, parent.type)) c++;
    if (c == containers + COUNT(containers)) return true; /* it holds data, and no boxes */

    struct plan *p = w->plan;
    for (struct box box; box_next(&parent, &box);) {
        if (!plan_step(p) || box.is_cut) return false;
        bool is_track = is_one_of(box, "trak");
        bool is_dropped = is_track && !is_track_of(p, box, "vide,soun,pict,auxv");
        w->has_dropped_track |= is_dropped;
        if (is_one_of(box, c->whole)) {
            plan_keep(p, box.header, box.end - box.header);
        } else if (is_one_of(box, c->filtered) && !is_dropped) {
            keep_header(p, box);
            if (!plan_children(w, box) || (is_track && !plan_track(p, box))) return false;
        } else {
            make_free(p, box);
        }
    }
    return true;
}

static bool plan_meta(struct walk *w, struct box meta) {
    plan_keep(w->plan, meta.start, VERSION_BYTES);
    meta = box_skip(meta, VERSION_BYTES);
    return plan_children(w, meta) && plan_items(w->plan, meta);
}

/* Plans the content of a top-level box. The samples in a movie fragment are not traced to their
 * tracks, so in a fragmented movie all of `mdat` is kept. */
static bool plan_contents(struct walk *w, struct box box) {
    w->is_fragmented |= is_one_of(box, "moof");
    if (is_one_of(box, "meta")) return plan_meta(w, box);
    if (is_one_of(box, "moov,moof")) return plan_children(w, box);
    if (is_one_of(box, "Exif"))
        plan_exif_item(w->plan, box.start, box.end);
    else if (w->is_fragmented || !is_one_of(box, "mdat"))
        plan_keep(w->plan, box.start, box_bytes(box));
    return true;
}

/* Plans a file whose top-level boxes of the `known` types are needed. Other boxes become "free" if
 * a known one follows them, and are otherwise cut off with the end of the file. A second `ftyp` or
 * `moov` is the start of an appended file, which is cut off too. */
static bool plan_file(struct plan *p, const char *known) {
    struct walk w = {.plan = p};
    struct box rest = box_of_source(&p->source);
    struct box unknown = rest;
    bool has_movie = false;
    for (struct box box; box_next(&rest, &box) && plan_step(p);) {
        if (is_one_of(box, "ftyp") && box.header > 12) break;
        if (is_one_of(box, "moov") && has_movie) break;
        if (!is_one_of(box, known)) continue;
        has_movie |= is_one_of(box, "moov");

        unknown.end = box.header;
        for (struct box skipped; box_next(&unknown, &skipped);) make_free(p, skipped);
        unknown.start = box.end;
        keep_header(p, box);
        plan_keep(p, box.end, 0);
        if (!plan_contents(&w, box)) return false;
    }
    /* The samples of a dropped track would survive in the `mdat` of a fragmented movie. */
    return !(w.is_fragmented && w.has_dropped_track);
}

bool plan_movie(struct plan *p) {
    return plan_file(p, "ftyp,moov,mdat,moof," FRAGMENT_INDEXES);
}

bool plan_heif(struct plan *p) {
    return plan_file(p, "ftyp,meta,moov,mdat");
}

/* A JPEG XL file that is a bare codestream, without boxes, cannot hold metadata and is kept
 * whole. */
bool plan_jxl(struct plan *p) {
    if (!PLAN_SAYS(p, 0, "\xff\x0a")) return plan_file(p, "JXL ,ftyp,jxll,jxli,jxlc,jxlp,Exif");
    plan_keep(p, 0, p->source.size);
    return true;
}
