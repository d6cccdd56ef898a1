// A string may be edited with its own text, wherever that lies.
// at: 2
// value: 2160
// gradient: 1080
#include <string>
extern "C" double f(const double *x, int) {
  const std::string letters = "abcdefghijkl";
  int agreed = 0;
  for (std::size_t start = 0; start < 6; ++start)
    for (std::size_t removed = 0; removed < 5; ++removed)
      for (std::size_t from = 0; from < 6; ++from)
        for (std::size_t added = 0; added < 6; ++added) {
          std::string edited = letters, expected;
          edited.replace(start, removed, edited, from, added);
          for (std::size_t i = 0; i < start; ++i) expected.push_back(letters[i]);
          for (std::size_t i = 0; i < added; ++i) expected.push_back(letters[from + i]);
          for (std::size_t i = start + removed; i < letters.size(); ++i) expected.push_back(letters[i]);
          agreed += edited == expected;
        }
  return agreed * x[0];
}
