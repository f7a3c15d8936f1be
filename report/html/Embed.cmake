# Puts SCRIPTS and STYLES into TEMPLATE, and writes the result to OUTPUT as a C array.
cmake_minimum_required(VERSION 3.22)

function(concatenate result)
  set(whole "")
  foreach(path IN LISTS ARGN)
    file(READ "${path}" text)
    string(APPEND whole "\n${text}")
  endforeach()
  set(${result} "${whole}" PARENT_SCOPE)
endfunction()

# The form in which a Content-Security-Policy names the one text that it allows.
function(policy_hash result text)
  string(SHA256 hex "${text}")
  string(TOUPPER "${hex}" hex)
  execute_process(COMMAND printf "${hex}" COMMAND basenc --base16 --decode COMMAND base64
    OUTPUT_VARIABLE hash OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "sha256-${hash}" PARENT_SCOPE)
endfunction()

concatenate(STYLE ${STYLES})
concatenate(SCRIPT ${SCRIPTS})
# The modules become one, so no two of them may declare the same name.
string(REGEX REPLACE "\nimport [^;]*;" "" SCRIPT "${SCRIPT}")
string(REPLACE "\nexport " "\n" SCRIPT "${SCRIPT}")
policy_hash(STYLE_HASH "${STYLE}")
policy_hash(SCRIPT_HASH "${SCRIPT}")

file(READ "${TEMPLATE}" page)
string(CONFIGURE "${page}" page @ONLY)
string(HEX "${page}" bytes)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
file(WRITE "${OUTPUT}" "const unsigned char ms_page_shell[] = {\n${bytes}0};\n")
