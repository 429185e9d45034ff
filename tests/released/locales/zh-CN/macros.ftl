greeting = 你好，{ $name }
    .next = 请等待 { $time }。
