return require "oracle.profiled"({ mode = "wall", hz = 10000 })
