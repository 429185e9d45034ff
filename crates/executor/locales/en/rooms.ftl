allowance_needs_sandbox = The executor's { $field } adds to a sandbox, and its tasks run in none.
    .next = Set isolation to sandbox, or leave { $field } out.
isolation_unavailable = This version cannot run tasks with that value of { $field }.
    .next = Leave { $field } out.
template_too_large = { $path } is too large to copy for each conversation: the limit is { $mib } MiB and { $files } files. Its largest parts are { $largest }.
    .next = Add what tasks do not need to the folder's .gitignore, or choose a smaller folder.
template_part = { $name } ({ $mib } MiB, { $files ->
        [one] 1 file
       *[other] { $files } files
    })
template_parts = { $all }, { $next }
template_not_copied = { $path } could not be copied for a conversation: { $error }.
    .next = Free some disk space, or make that file readable, or add it to the folder's .gitignore.
room_unknown = No conversation, task or key named “{ $room }” has a room.
    .next = Pick one from the list of rooms.
room_in_use = A task is at work in this conversation's room.
    .next = Wait for it to end, or cancel it.
note_room_swept = This conversation had been idle for so long that its files were no longer kept.
note_instructions_put_back = The agent's own instructions were changed during this task, and have been put back: { $names }.
