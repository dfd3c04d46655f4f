#pragma once
#include <algorithm>
#include <factome/genome/builds.hpp>
#include <factome/genome/copy_number_scale.hpp>
#include <factome/io/segments.hpp>
#include <set>
#include <string>
#include <vector>

#include "common/inputs.hpp"
#include "common/run.hpp"

namespace factome::cli {

struct PlacedFile {
  const std::string& name;
  const std::vector<genome::Locus>& loci;
};

/// Another build moves few genes into other segments, but among them focal amplifications.
inline void compare_builds(Run& run, const PlacedFile& first, const PlacedFile& second) {
  const Names one = genome::possible_builds(first.loci);
  const Names other = genome::possible_builds(second.loci);
  run.summary("matched")["possible_builds"][first.name] = one;
  run.summary("matched")["possible_builds"][second.name] = other;
  if (one.empty() || other.empty() || genome::absent_from(one, other).size() < other.size()) return;
  run.warn(text("by the ends of the chromosomes, the positions of ", first.name, " fit ",
                genome::examples(one), " and those of ", second.name, " ", genome::examples(other),
                "; give positions of one build"));
}

/// CNVkit and the GDC write a file for each sample. Segments are preferred to bins.
inline genome::Segments read_segment_folder(Run& run, const std::string& folder) {
  std::set<std::string> files;
  for (const std::string_view kind : {".cns", ".seg", ".cnr"}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      const std::string name = lower_case(entry.path().filename().string());
      const bool derived =
          name.find(".call.") != std::string::npos || name.find(".bintest.") != std::string::npos;
      if (name.find(kind) != std::string::npos && !name.starts_with('.') && !derived)
        files.insert(entry.path());
    }
    if (!files.empty()) break;
  }
  if (files.empty())
    Check{folder}.fail(
        "holds no .cns, .seg or .cnr file; give a folder of such files, or one file");
  genome::Segments all;
  for (const std::string& file : files) {
    genome::Segments part = io::read_segments(file, numbering(run));
    if (genome::absent_from(all.samples, part.samples).size() < part.samples.size()) {
      Check{file}.fail("repeats a sample of another file in its folder (",
                       genome::examples(part.samples), "); keep one of the files");
    }
    for (genome::Segment& segment : part.rows) segment.sample += std::ssize(all.samples);
    all.rows.insert(all.rows.end(), part.rows.begin(), part.rows.end());
    all.samples.insert(all.samples.end(), part.samples.begin(), part.samples.end());
    all.bins = part.bins;
  }
  return all;
}

/// Names, scale and centre.
inline void prepare_segments(Run& run, const std::string& path, genome::CopyScale scale,
                             bool centre, genome::Segments& segments) {
  rename_samples(run, "copy_number", path, segments.samples);
  std::vector<double> values;
  values.reserve(segments.rows.size());
  for (const genome::Segment& segment : segments.rows) values.push_back(segment.value);
  genome::to_log2(values, scale, path);
  for (std::size_t row = 0; row < values.size(); ++row) segments.rows[row].value = values[row];
  const auto unmeasured = std::count_if(segments.rows.begin(), segments.rows.end(),
                                        [](const auto& row) { return !row.measured(); });
  if (centre) genome::centre(segments);
  run.summary("read")["copy_number"] = {{"file", path},
                                        {"layout", segments.bins ? "bins" : "segments"},
                                        {"rows", segments.rows.size()},
                                        {"samples", segments.samples.size()},
                                        {"missing", unmeasured},
                                        {"centred", centre}};
}

/// The genes or probes over which segments are averaged: those of the file at `path` that have a
/// position, or without a file the bins of the first sample.
inline genome::Annotation read_places(Run& run, const std::string& path, const std::string& origin,
                                      const genome::Segments& segments) {
  std::vector<genome::Locus> loci;
  for (const genome::Segment& segment : segments.rows) {
    if (!path.empty() || segment.sample == 0) loci.push_back(segment.locus);
  }
  if (path.empty()) {
    if (!segments.bins)
      Check{origin}.fail(
          "holds segments, which are averaged over genes; give their positions with --genes");
    Names ids;
    for (const genome::Locus& bin : loci)
      ids.push_back(text(bin.chromosome, ':', bin.start, '-', bin.end));
    return {ids, loci, Names(ids.size())};
  }
  const genome::Annotation all =
      with_current_symbols(run, "places", run.read_once().annotation(path, numbering(run)));
  compare_builds(run, {origin, loci}, {path, all.loci});
  Indices placed = all_indices(std::ssize(all.ids));
  std::erase_if(placed, [&](Index row) { return !all.loci[row].placed(); });
  run.summary("dropped")["genes_without_a_position"] = all.ids.size() - placed.size();
  return genome::pick(all, placed);
}

}  // namespace factome::cli
