-- Writes the completion for bash. Where it offers nothing, bash offers files.

local template = [=[
# Completion for @NAME@.
@FUNCTION@() {
  local current=$2 previous=$3 words='' command=''
  # bash splits --format=json into three words.
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  ((COMP_CWORD < 2)) || command=${COMP_WORDS[1]}
  COMPREPLY=()
  if [[ $previous == -- ]]; then
    mapfile -t COMPREPLY < <(compgen -c -- "$current")
    return
  fi
  [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " != *" -- "* ]] || return 0
  case $command:$previous:$current in
@CASES@
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o bashdefault -o default -F @FUNCTION@ @NAME@
]=]

local function add_case(cases, pattern, words)
  table.insert(cases, ("    %s) words='%s' ;;"):format(pattern, table.concat(words, " ")))
end

local function add_options(cases, page, command)
  local names = {}
  for _, option in ipairs(page.options) do
    for _, name in ipairs(option.names) do
      table.insert(names, name)
      if option.value then add_case(cases, ("%s:%s:*"):format(command, name), option.choices) end
    end
  end
  add_case(cases, command .. ":*:-*", names)
end

---@param page Page
---@return string
return function(page)
  local cases, words = {}, {}
  for index, command in ipairs(page.commands) do
    words[index] = command.word
    add_options(cases, command, command.word)
  end
  add_options(cases, page, "*")
  add_case(cases, ":*", words)
  return (template:gsub("@(%u+)@", {
    NAME = page.name,
    FUNCTION = "_" .. page.name:gsub("-", "_"),
    CASES = table.concat(cases, "\n"),
  }))
end
