#pragma once
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

using Path = std::filesystem::path;

inline Path fixture(const std::string& name) { return Path(FACTOME_FIXTURES) / name; }

/// For tests tagged [published], which CTest skips without FACTOME_DATA.
inline Path published(const std::string& name) {
  const char* folder = std::getenv("FACTOME_DATA");
  if (folder == nullptr) throw std::runtime_error("set FACTOME_DATA, or run with ~[published]");
  return std::filesystem::absolute(folder) / name;
}

inline std::string contents(const Path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

/// A folder that lasts for one test.
class Scratch {
 public:
  Scratch() {
    std::string pattern = std::filesystem::temp_directory_path() / "factome-test-XXXXXX";
    folder_ = mkdtemp(pattern.data());
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(folder_); }

  Path operator/(const std::string& name) const { return folder_ / name; }

  // NOLINTNEXTLINE(modernize-use-nodiscard): the path is a convenience.
  Path write(const std::string& name, const std::string& bytes) const {
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    return folder_ / name;
  }

 private:
  Path folder_;
};
