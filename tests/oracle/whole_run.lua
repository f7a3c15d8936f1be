-- For ORACLE_WHOLE_RUN: writes the figures of the run to the file that ORACLE_FIGURES names.
local lines = require "oracle.figures"(require "moonscope".usage())
require "support.shell".write(os.getenv("ORACLE_FIGURES"), table.concat(lines, "\n"))
