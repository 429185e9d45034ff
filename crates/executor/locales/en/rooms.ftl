allowance_needs_sandbox = The executor's { $field } adds to a sandbox, and its tasks run in none.
    .next = Set isolation to sandbox, or leave { $field } out.
isolation_unavailable = This version cannot run tasks with that value of { $field }.
    .next = Leave { $field } out.
