#include <factome/io/cells.hpp>
#include <factome/io/file.hpp>

int main() try {
  factome::io::write_file("number.gz", "2.5");
  return factome::io::parse_number(factome::io::InputFile("number.gz").read_all(99)) == 2.5 ? 0 : 1;
} catch (...) {
  return 2;
}
