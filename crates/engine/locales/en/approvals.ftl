approval_unknown = No open question has the id { $id }. It may have been answered, its time may have run out, or its task may have ended.
    .next = See which questions are open.
log_task_asks = Task { $task } asks to use { $tool }. Answer in the app, or see: a2a-runtime approvals list
outlook_asking = A task is waiting for you to allow or deny a step.
