approval_unknown = 没有 ID 为 { $id } 的待答复审批请求。它可能已被答复、已超时，或其任务已结束。
    .next = 请查看哪些审批请求仍在等待。
log_task_asks = 任务 { $task } 请求使用 { $tool }。请在应用中答复，或运行：a2a-runtime approvals list
outlook_asking = 有任务在等你允许或拒绝一个操作。
