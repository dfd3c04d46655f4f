// Surveys reading and writing. With "speed/io TABLE SEG GENES" it times those files, and simulates
// any that do not exist.
#include <factome/core/random.hpp>
#include <factome/genome/segments_to_genes.hpp>
#include <factome/io.hpp>

#include "timing.hpp"

namespace bench::io_speed {
namespace {

using namespace factome;

/// Values with four decimals, as expression matrices have.
void simulate_table(const io::Path& path, Shape shape) {
  const Matrix<double> values =
      ((Random(1).normals(shape.features, shape.samples).array() * 2 + 8) * 1e4).round() / 1e4;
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

template <std::floating_point Scalar = double>
Job reading(const io::Path& path) {
  return [=] { return io::read_matrix<Scalar>(path).values(0); };
}

Job writing(const io::Path& path) {
  return [copy = io::Path(path).concat(".copy"), matrix = io::read_matrix(path)] {
    io::write_matrix(copy, matrix.values, matrix.features, matrix.samples);
    return std::filesystem::remove(copy) ? 1.0 : 0.0;
  };
}

void survey_table(const std::string& name, const char* file, Job (*make)(const io::Path&)) {
  survey(name, {{10, 4}, {10'000, 40}}, [=](Shape shape) {
    const io::Path path = std::filesystem::temp_directory_path() / file;
    simulate_table(path, shape);
    return make(path);
  });
}

void add_cases(const Names& files) {
  if (files.size() != 3) {
    survey_table("io::read_matrix", "factome-survey.tsv", reading<double>);
    survey_table("io::read_matrix in float", "factome-survey.tsv", reading<float>);
    survey_table("io::read_matrix, gzipped", "factome-survey.tsv.gz", reading<double>);
    survey_table("io::write_matrix", "factome-survey.tsv", writing);
    return;
  }
  if (!std::filesystem::exists(files[0])) simulate_table(files[0], {20'000, 560});
  if (!std::filesystem::exists(files[1])) simulate_segments(files[1], files[2]);
  add("read", reading(files[0]));
  add_prepared("write", [=] { return writing(files[0]); });
  add("segments_to_genes", [=] {
    return genome::segments_to_genes(io::read_segments(files[1]),
                                     io::read_annotation(files[2]).loci)
        .values(0);
  });
}

const Suite suite("speed/io", add_cases);

}  // namespace
}  // namespace bench::io_speed
