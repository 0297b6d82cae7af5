# shellcheck shell=sh
# The main job, done with curl as a user's script would do it. The files to send are in files/.
set -eu
url=http://127.0.0.1:8420

fail() {
    echo "FAILED: $1" >&2
    exit 1
}

# check WHAT GOT WANTED
check() {
    [ "$2" = "$3" ] || fail "$1: wanted '$3', and got '$2'"
    echo "ok: $1"
}

# await WHAT COMMAND...: waits up to ten minutes, since an emulated machine is slow.
await() {
    what=$1 deadline=$(($(date +%s) + 600))
    shift
    until "$@" >/dev/null 2>&1; do
        [ "$(date +%s)" -lt "$deadline" ] || fail "waited in vain until $what"
        sleep 1
    done
}

api() {
    path=$1
    shift
    curl --silent --show-error --fail -H "Authorization: Bearer $(cat ann.token)" "$@" "$url$path"
}

# has PHOTO FILTER: whether that jq filter holds for the photo.
has() { api "/photos/$1" | jq -e ".data | $2"; }
field() { api "/photos/$1" | jq -r ".data | $2"; }

# send FILE: uploads it, and prints the photo's id once it has been dealt with.
send() {
    id=$(api "/photos?filename=${1##*/}" --data-binary "@$1" | jq -er .data.id)
    await "$1 is dealt with" has "$id" '.status | IN("ready", "failed", "rejected")'
    echo "$id"
}

# fetch ADDRESS: saves it as `fetched`, and prints its type.
fetch() { api "$1" --output fetched --write-out '%{content_type}'; }

# check_stored PHOTO FILE
check_stored() {
    check "$2 is ready" "$(field "$1" '.message // .status')" ready
    check "it has a thumbnail" "$(fetch "$(field "$1" .thumbs.m)")" image/webp
    fetch "/photos/$1/original" >/dev/null
    cmp fetched "$2" || fail "the original of $2 came back changed"
}

add_account() {
    await "the server is ready" curl --fail "$url/readyz"
    echo 'correct horse battery' | sleetgarden user add ann --admin --password-stdin
    sleetgarden token create ann --json | jq -er .data.token >ann.token
}

check_no_route_out() {
    check "the only network is the loopback" "$(sed -n 's/:.*//p' "$1/net/dev" | xargs)" lo
}

main_job() {
    await "the server is ready" curl --fail "$url/readyz"
    for file in files/*; do
        id=$(send "$file")
        check_stored "$id" "$file"
        [ "$file" != files/video.mov ] || video=$id
    done

    await "the playback copy is made" has "$video" '.playbackStatus != "preparing"'
    check "the video plays" "$(fetch "$(field "$video" .playbackUrl)")" video/mp4
    grep -q avc1 fetched || fail "the playback copy is not H.264"

    # The standard test virus, in pieces so that no scanner objects to this source.
    # shellcheck disable=SC2016 # it has dollar signs
    printf %s 'X5O!P%@AP[4\PZX54(P^)7CC)7}$' EICAR-STANDARD- 'ANTIVIRUS-TEST-FILE!$H+H*' >virus.jpg
    check "a virus is refused" "$(field "$(send virus.jpg)" '.status + " " + .reason')" \
        'rejected malware'

    sleetgarden status --json >status.json
    check "both workers are confined by seccomp and Landlock" \
        "$(jq -c '.data | [.scanner, .renderer | .seccomp and .landlock]' status.json)" '[true,true]'
    check "no job gave up" "$(sleetgarden dlq list --json | jq -c .data)" '[]'
    sleetgarden doctor || fail "doctor finds a fault"
}
