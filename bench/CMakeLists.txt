find_package(benchmark REQUIRED)

function(factome_add_benchmark name)
  factome_add_program(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE benchmark::benchmark)
  if(FACTOME_TESTS)
    add_test(NAME bench_${name}_starts COMMAND bench_${name} --benchmark_list_tests)
  endif()
endfunction()

factome_add_benchmark(efa)
