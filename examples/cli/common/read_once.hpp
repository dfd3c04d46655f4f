#pragma once
#include <concepts>
#include <factome/genome/aliases.hpp>
#include <factome/genome/annotation.hpp>
#include <factome/io/annotation.hpp>
#include <factome/io/name_map.hpp>
#include <factome/io/samples.hpp>
#include <map>
#include <string>

namespace factome::cli {

/// The files that several steps of a run consult. Each may be a pipe, and is read only once.
class ReadOnce {
 public:
  const genome::Annotation& annotation(const std::string& path, genome::Numbering numbering) {
    return find(annotations_, path, [&] { return io::read_annotation(path, numbering); });
  }

  const genome::NameMap& name_map(const std::string& path) {
    return find(name_maps_, path, [&] { return io::read_name_map(path); });
  }

  const io::SampleTable& sample_table(const std::string& path) {
    return find(sample_tables_, path, [&] { return io::read_sample_table(path); });
  }

 private:
  template <std::movable Content, std::invocable Read>
  static const Content& find(std::map<std::string, Content>& known, const std::string& path,
                             const Read& read) {
    if (!known.contains(path)) known.emplace(path, read());
    return known.at(path);
  }

  std::map<std::string, genome::Annotation> annotations_;
  std::map<std::string, genome::NameMap> name_maps_;
  std::map<std::string, io::SampleTable> sample_tables_;
};

}  // namespace factome::cli
