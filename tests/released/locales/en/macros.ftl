greeting = Hello, { $name }
    .next = Wait { $time }.
