return require "oracle.profiled"({ mode = "alloc", interval = 4096 })
