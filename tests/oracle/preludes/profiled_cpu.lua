return require "oracle.profiled"({ mode = "cpu", hz = 10000 })
