# Plays an agent that speaks the Agent Client Protocol. It keeps what it hears in $T/heard, and answers a request by the
# script in $T that is named for it, if there is one: initialize, new, load, set_model, cancel or turn.

send() { printf '{"jsonrpc":"2.0",%s}\n' "$1"; }
reply() { send "\"id\":$id,\"result\":$1"; }
refuse() { send "\"id\":$id,\"error\":$1"; }
update() { send "\"method\":\"session/update\",\"params\":{\"sessionId\":\"s1\",\"update\":{\"sessionUpdate\":\"$1\",$2}}"; }
say() { update agent_message_chunk "\"content\":{\"type\":\"text\",\"text\":\"$1\"}"; }
stop() { reply "{\"stopReason\":\"${1:-end_turn}\"}"; }
hear() { IFS= read -r heard && printf '%s\n' "$heard" >> "$T/heard"; }

option() { printf '{"optionId":"%s","kind":"%s"}' "$1" "$2"; }
OPTIONS="$(option always allow_always),$(option never reject_always),$(option yes allow_once),$(option no reject_once)"
# Its requests bear the number of the one that it is answering, as numbers on the two sides may clash.
request() {
  send "\"id\":$id,\"method\":\"session/request_permission\",\"params\":{\"toolCall\":{$1},\"options\":[$OPTIONS]}"
}
answer() { hear; printf '%s' "$heard" | sed -E 's/.*"(optionId|outcome)":"([a-z]+)".*/\2/'; }

[ "$1" = --version ] && exec cat "$T/version"
printf '%s\n' "$@" > "$T/args"
while hear; do
  method=$(printf '%.200s' "$heard" | sed -En 's|^\{("id":[0-9]+,)?"method":"(session/)?([a-z_]+)".*|\3|p')
  [ "$method" = cancel ] || id=$(printf '%.20s' "$heard" | tr -cd 0-9)
  [ "$method" = prompt ] && method=turn
  if [ -f "$T/$method" ]; then . "$T/$method"; continue; fi
  case $method in
    initialize) reply '{"protocolVersion":1,"agentCapabilities":{"loadSession":true}}' ;;
    new) reply '{"sessionId":"s1"}' ;;
    load) say 'An old answer.'; reply null ;;
    set_*) reply '{}' ;;
  esac
done
[ ! -f "$T/exit" ] || . "$T/exit"
