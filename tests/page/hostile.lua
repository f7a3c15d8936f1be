-- Puts text that could end a script element into a source, a name, a constant, a label and a tag.
local ms = require "moonscope"
local TEXT = "</script><!--<script><img src=x onerror=alert(1)>\1\27\255"
local chunk = ("local t = {}\nfor i = 1, %d do t[i %% 9] = { %q } end -- %s\n")
  :format(... or 300000, TEXT, TEXT)
local span <close> = ms.span(TEXT)
span:tag(TEXT, TEXT)
ms.label(TEXT, TEXT, assert(load(chunk, "=" .. TEXT)))
