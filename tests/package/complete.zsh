# Usage: zsh -f complete.zsh FOLDER LINE...
# Types each line and a tab into a zsh that has FOLDER's completions, and prints what it became.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D; bindkey -e
show() { print -r -- \"<<\$BUFFER>\"\">\"; BUFFER= }; zle -N show; bindkey '^T' show; print rea''dy"
zpty -r shell output '*ready*'
for line in "${@:2}"; do
  zpty -w -n shell "$line"$'\t\C-t'
  zpty -r shell output '*>>*'
  print -r -- "${${output##*<<}%%>>*}"
done
