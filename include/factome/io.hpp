#pragma once

// Reading and writing files, plain or gzipped. Needs zlib and fast_float. See docs/files.md.

#include <factome/io/annotation.hpp>
#include <factome/io/cdf.hpp>
#include <factome/io/cel.hpp>
#include <factome/io/gmt.hpp>
#include <factome/io/matrix.hpp>
#include <factome/io/name_map.hpp>
#include <factome/io/samples.hpp>
#include <factome/io/segments.hpp>
#include <factome/io/table_writer.hpp>
#include <factome/io/targets.hpp>
