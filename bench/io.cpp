// Times reading and writing a table of 80 MB, and segments to genes. With "bench_io TABLE SEG
// GENES" it reads those files; else it simulates them.
#include <factome/core/random.hpp>
#include <factome/genome/segments_to_genes.hpp>
#include <factome/io.hpp>

#include "timing.hpp"

namespace {

using namespace factome;

/// Values with four decimals, as expression matrices have.
void simulate_table(const io::Path& path) {
  const Matrix<double> values =
      ((Random(1).normals(20'000, 560).array() * 2 + 8) * 1e4).round() / 1e4;
  const auto names = [](const char* prefix, Index count) {
    Names numbered;
    for (Index number = 1; number <= count; ++number) numbered.push_back(text(prefix, number));
    return numbered;
  };
  io::write_matrix(path, values, names("gene", values.rows()), names("sample", values.cols()));
}

void simulate_segments(const io::Path& segments_path, const io::Path& genes_path) {
  constexpr std::int64_t length = 140'000'000;
  Random random(1);
  genome::Segments segments;
  genome::Annotation genes;
  for (Index sample = 0; sample < 575; ++sample)
    segments.samples.push_back(text("sample", sample + 1));
  for (int chromosome = 1; chromosome <= 22; ++chromosome) {
    for (Index sample = 0; sample < 575; ++sample) {
      for (std::int64_t start = 1; start < length; start = segments.rows.back().locus.end + 1) {
        segments.rows.push_back({sample,
                                 {text(chromosome), start, start + random.below(length / 3)},
                                 std::rint(3e3 * random.normal()) / 1e4,
                                 100});
      }
    }
    for (std::int64_t start = 1; start < length; start += 195'000) {
      genes.ids.push_back(text("gene", genes.ids.size() + 1));
      genes.loci.push_back({text(chromosome), start, start + random.below(100'000)});
    }
  }
  genes.symbols.resize(genes.ids.size());
  io::write_segments(segments_path, segments);
  io::write_annotation(genes_path, genes);
}

/// Files that are named but do not exist yet are simulated too.
void add_cases(const Names& arguments) {
  const auto file = [&](std::size_t place, const char* name) {
    return place < arguments.size() ? io::Path(arguments[place])
                                    : std::filesystem::temp_directory_path() / name;
  };
  const auto table = [path = file(0, "factome-table.tsv")] {
    if (!exists(path)) simulate_table(path);
    return path;
  };
  timing::add_prepared(
      "read", [=] { return [path = table()] { return io::read_matrix(path).values(0); }; });
  timing::add_prepared("write", [=] {
    return [path = table().concat(".copy"), matrix = io::read_matrix(table())] {
      io::write_matrix(path, matrix.values, matrix.features, matrix.samples);
      return std::filesystem::remove(path) ? 1.0 : 0.0;
    };
  });
  timing::add_prepared("segments_to_genes", [segments = file(1, "factome.seg"),
                                             genes = file(2, "factome-genes.tsv")] {
    if (!exists(segments) && !exists(genes)) simulate_segments(segments, genes);
    return [=] {
      return genome::segments_to_genes(io::read_segments(segments), io::read_annotation(genes).loci)
          .values(0);
    };
  });
}

}  // namespace

int main(int argc, char** argv) { return timing::run(argc, argv, add_cases); }
