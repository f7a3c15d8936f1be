add_library(test_sample STATIC sample.c sample_events.c)
target_link_libraries(test_sample PUBLIC ms_report PRIVATE ms_settings PkgConfig::CHECK)

foreach(topic summary text histogram output file merge coverage code_writer)
  ms_c_test(recording-${topic} ${topic}_test.c test_sample)
endforeach()
ms_c_test(recording-damage damage_test.c test_sample PkgConfig::JSON_C)
ms_c_test(recording-overhead overhead_test.c test_sample PkgConfig::JSON_C)
