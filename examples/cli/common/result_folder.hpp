#pragma once
#include <algorithm>
#include <factome/core/check.hpp>
#include <factome/core/labelled_matrix.hpp>
#include <factome/io/file.hpp>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace factome::cli {

using io::Path;
using Json = nlohmann::ordered_json;

inline constexpr const char* summary_name = "summary.json";

/// Gathers a result in a hidden folder and moves it into place when it is whole. Files that
/// belong to no result are never touched, so the target may be a folder that is in use.
class ResultFolder {
 public:
  /// Refuses at once, before any work is done, if the result could not be published.
  /// @param names Every file that the command may write.
  ResultFolder(const Path& target, Names names, const std::vector<Path>& inputs, bool force)
      : target_(std::filesystem::weakly_canonical(std::filesystem::absolute(target))),
        replaced_(std::move(names)) {
    if (!target_.has_filename()) target_ = target_.parent_path();
    if (exists(target_) && !is_directory(target_)) {
      Check{target.string()}.fail("is a file; give a folder to -o");
    }
    replaced_.insert(replaced_.begin(), summary_name);
    own_names_ = replaced_;
    add_earlier_result();
    for (const std::string& name : replaced_) check_replaceable(target / name, inputs, true);
    for (const std::string& name : replaced_) check_replaceable(target / name, {}, force);

    staging_ = new_staging(target_, target.string());
  }

  ResultFolder(const ResultFolder&) = delete;
  ResultFolder& operator=(const ResultFolder&) = delete;

  ~ResultFolder() {
    std::error_code ignored;
    if (!staging_.empty()) remove_all(staging_, ignored);
    if (!side_staging_.empty()) remove_all(side_staging_, ignored);
  }

  /// Where to write a file of the result.
  Path file(const std::string& name) {
    written_.push_back(name);
    return staging_ / name;
  }

  /// The files written so far, where they are now.
  [[nodiscard]] std::vector<Path> files() const {
    std::vector<Path> paths;
    paths.reserve(written_.size());
    for (const std::string& name : written_) paths.push_back(staging_ / name);
    return paths;
  }

  /// Where to write the one file that the user places freely. It moves there with the result.
  Path side_file(const Path& target, const std::vector<Path>& inputs, bool force) {
    side_target_ = std::filesystem::weakly_canonical(std::filesystem::absolute(target));
    const bool taken =
        std::any_of(own_names_.begin(), own_names_.end(),
                    [&](const std::string& name) { return side_target_ == target_ / name; });
    if (taken || side_target_ == target_ || !side_target_.has_filename()) {
      Check{target.string()}.fail(
          "is a folder or one of the result's own files; give another name");
    }
    check_replaceable(target, inputs, force, "give another name");
    side_staging_ = new_staging(side_target_.parent_path(), target.string());
    return side_staging_ / side_target_.filename();
  }

  void publish(Json summary) {
    summary["files"] = written_;
    io::write_file(file(summary_name),
                   summary.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');

    if (exists(target_)) {
      // The summary leaves first and arrives last, so that it vouches for the files beside it.
      for (const std::string& name : replaced_) remove(target_ / name);
      for (const std::string& name : written_) rename(staging_ / name, target_ / name);
    } else {
      create_directories(target_.parent_path());
      rename(staging_, target_);
      staging_.clear();
    }
    if (side_staging_.empty()) return;
    create_directories(side_target_.parent_path());
    rename(side_staging_ / side_target_.filename(), side_target_);
  }

 private:
  void add_earlier_result() {
    const Json earlier = Json::parse(std::ifstream(target_ / summary_name), nullptr, false);
    if (!earlier.contains("program") || earlier["program"] != "factome" ||
        !earlier.contains("files"))
      return;
    for (const Json& name : earlier["files"]) {
      if (name.is_string()) replaced_.push_back(Path(name.get<std::string>()).filename());
    }
  }

  /// A new hidden folder, on the file system of `folder`, which need not exist yet.
  static Path new_staging(Path folder, const std::string& name) {
    while (!exists(folder)) folder = folder.parent_path();
    for (int attempt = 0;; ++attempt) {
      std::error_code error;
      Path staging = folder / text(".factome-partial-", attempt);
      if (create_directory(staging, error)) return staging;
      if (error) throw std::system_error(error, name + ": cannot be written");
    }
  }

  static void check_replaceable(const Path& file, const std::vector<Path>& inputs, bool force,
                                std::string_view remedy = "give another folder to -o") {
    if (!exists(file)) return;
    const std::string name = file.string();
    const auto is_file = [&](const Path& input) {
      return exists(input) && equivalent(input, file);
    };
    if (std::any_of(inputs.begin(), inputs.end(), is_file))
      Check{name}.fail("is an input, and the result would replace it; ", remedy);
    if (is_directory(file)) Check{name}.fail("is a folder in the result's way; ", remedy);
    if (!force) Check{name}.fail("exists; ", remedy, ", or replace the result with --force");
  }

  Path target_;
  Path staging_;
  Path side_target_;
  Path side_staging_;
  Names own_names_;
  Names replaced_;
  Names written_;
};

}  // namespace factome::cli
