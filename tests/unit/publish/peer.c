#include <string.h>

#include "rig.h"

#define HANDLES_MAX 200

struct actor {
    struct peer peer;
    uv_tcp_t listener;
    struct step *step, *end;
    size_t considered_bytes;
};

static uv_tcp_t *handles[HANDLES_MAX];
static size_t handle_count;
static struct actor *actors[HANDLES_MAX];
static size_t actor_count;

static void open_handle(uv_tcp_t *tcp, struct actor *actor) {
    assert_true(handle_count < HANDLES_MAX);
    uv_tcp_init(&rig.loop, tcp);
    tcp->data = actor;
    handles[handle_count++] = tcp;
}

static void hang_up(uv_tcp_t *tcp) {
    if (!uv_is_closing((uv_handle_t *)tcp)) uv_close((uv_handle_t *)tcp, NULL);
}

static void act(uv_stream_t *stream) {
    struct actor *actor = stream->data;
    const char *heard = actor->peer.heard.bytes;
    for (; actor->step < actor->end; actor->step++) {
        const char *cue = strstr(heard + actor->considered_bytes, actor->step->heard);
        if (!cue || uv_is_closing((uv_handle_t *)stream)) return;
        actor->considered_bytes = (size_t)(cue - heard) + strlen(actor->step->heard);
        if (actor->step->said) {
            char *said = TEXTF("%s", actor->step->said);
            uv_buf_t bytes = uv_buf_init(said, (unsigned)strlen(said));
            uv_write(ARENA_NEW(&rig.arena, uv_write_t), stream, &bytes, 1, NULL);
        } else {
            hang_up((uv_tcp_t *)stream);
        }
    }
}

static void on_room_wanted(UNUSED uv_handle_t *handle, UNUSED size_t size, uv_buf_t *room) {
    static char bytes[64 * KIB];
    *room = uv_buf_init(bytes, sizeof bytes);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *room) {
    if (size < 0) {
        hang_up((uv_tcp_t *)stream);
        return;
    }
    buffer_add(&((struct actor *)stream->data)->peer.heard, room->base, (size_t)size);
    act(stream);
}

static void on_connection(uv_stream_t *listener, UNUSED int status) {
    struct actor *actor = listener->data;
    uv_tcp_t *tcp = ARENA_NEW(&rig.arena, uv_tcp_t);
    open_handle(tcp, actor);
    assert_int_equal(uv_accept(listener, (uv_stream_t *)tcp), 0);
    actor->peer.connections++;
    uv_read_start((uv_stream_t *)tcp, on_room_wanted, on_read);
    act((uv_stream_t *)tcp);
}

static int bind_any_port(uv_tcp_t *tcp, struct actor *actor) {
    struct sockaddr_in address;
    int size = sizeof address;
    open_handle(tcp, actor);
    uv_ip4_addr("127.0.0.1", 0, &address);
    assert_int_equal(uv_tcp_bind(tcp, (struct sockaddr *)&address, 0), 0);
    assert_int_equal(uv_tcp_getsockname(tcp, (struct sockaddr *)&address, &size), 0);
    return ntohs(address.sin_port);
}

int peer_dead_port(void) {
    return bind_any_port(ARENA_NEW(&rig.arena, uv_tcp_t), NULL);
}

struct peer *peer_open(const struct step *steps, size_t count) {
    struct actor *actor = ARENA_NEW(&rig.arena, struct actor);
    actor->step = ARENA_ARRAY(&rig.arena, struct step, count);
    actor->end = actor->step + count;
    for (size_t i = 0; i < count; i++) actor->step[i] = steps[i];
    actor->peer.port = bind_any_port(&actor->listener, actor);
    buffer_add_text(&actor->peer.heard, "\n");
    actors[actor_count++] = actor;
    assert_int_equal(uv_listen((uv_stream_t *)&actor->listener, HANDLES_MAX, on_connection), 0);
    return &actor->peer;
}

void peer_close_all(void) {
    while (handle_count) hang_up(handles[--handle_count]);
    while (actor_count) buffer_release(&actors[--actor_count]->peer.heard);
}
