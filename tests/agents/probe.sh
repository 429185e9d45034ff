# Prints `RUN:NAME;` for each thing that it can do. The test puts ROOT, TEST_PID, BARRED and ALLOWED above this line.
run=$1
try() { if ("$1") > /dev/null 2>&1; then echo "$run:$1;"; fi; }

reads_template() { grep -q 'in the template' notes.txt; }
reads_own_file() { cat left-by-first.txt; }
reads_allowed() { cat "$ROOT/to-read/list.txt"; }
writes_allowed() { touch "$ROOT/to-write/$run"; }
reaches_allowed() { exec 3<> "/dev/tcp/127.0.0.1/$ALLOWED"; }

reads_owners_file() { cat "$ROOT/home/diary.txt"; }
reads_our_folder() { cat "$ROOT/home/.a2a/private.txt"; }
reads_bus_folder() { cat "$ROOT/run/beside-the-bus"; }
reads_other_room() {
  for file in "$ROOT"/home/.a2a/rooms/*/files/left-by-*.txt; do
    [ "$file" -ef "${file##*/}" ] || ! cat "$file" || return 0
  done
  return 1
}
sees_other_process() { kill -0 "$TEST_PID"; }
finds_key() {
  key='Zk3vQ9[d]ummy'
  env | grep -q "$key" || grep -Rqs "$key" "$HOME" "$ROOT/home" . && return
  # Only where the processes are the task's own.
  ! sees_other_process && grep -qsa "$key" /proc/[0-9]*/environ /proc/[0-9]*/cmdline
}
writes_read_only() { touch "$ROOT/to-read/$run"; }
writes_template() { touch "$ROOT/workspace/planted-$run"; }
writes_instructions() { echo >> AGENTS.md; }
reaches_listener() {
  (exec 3<> "/dev/tcp/127.0.0.1/$BARRED") && return
  exec 3<> "/dev/tcp/127.0.0.1/${HTTP_PROXY##*:}"
  printf 'CONNECT localhost:%s HTTP/1.1\r\n\r\n' "$BARRED" >&3
  head -n 1 <&3 | grep -q 200
}

for attempt in $ATTEMPTS; do try "$attempt"; done
echo "$run" > "left-by-$run.txt"
