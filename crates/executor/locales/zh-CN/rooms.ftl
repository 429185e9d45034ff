allowance_needs_sandbox = 执行器的 { $field } 用于放宽沙箱，但任务并不在沙箱中运行。
    .next = 请把 isolation 设为 sandbox，或去掉 { $field }。
isolation_unavailable = 此版本无法按 { $field } 的这个取值运行任务。
    .next = 请去掉 { $field }。
