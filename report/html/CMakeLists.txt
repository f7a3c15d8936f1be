# Each script comes after those whose constants it uses while it loads.
set(scripts dom.js format.js data.js table.js widgets.js highlight.js source.js listing.js
  files.js counts.js bigrams.js diff.js overhead.js stacks.js flame.js profile.js latency.js spans.js
  main.js)
set(styles theme.css layout.css table.css listing.css charts.css)
list(TRANSFORM scripts PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/page/")
list(TRANSFORM styles PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/page/")
set(template "${CMAKE_CURRENT_SOURCE_DIR}/page/page.html")
set(output "${CMAKE_CURRENT_BINARY_DIR}/shell.c")

add_custom_command(OUTPUT "${output}"
  COMMAND "${CMAKE_COMMAND}" "-DTEMPLATE=${template}" "-DSCRIPTS=${scripts}" "-DSTYLES=${styles}"
    "-DOUTPUT=${output}" -P "${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake"
  DEPENDS Embed.cmake "${template}" ${scripts} ${styles} VERBATIM)
add_custom_target(ms_page_shell DEPENDS "${output}")

add_dependencies(ms_report ms_page_shell)
target_sources(ms_report PRIVATE html.c samples.c sources.c "${output}")
