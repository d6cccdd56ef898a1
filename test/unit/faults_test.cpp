#include "driver/faults.h"
#include "driver/process.h"
#include "ir/current_function.h"

#include <boost/test/unit_test.hpp>

#include <array>
#include <csignal>
#include <unistd.h>
#if __has_feature(address_sanitizer)
#include <sanitizer/common_interface_defs.h>
#endif

using namespace irxc;

namespace {

/// Runs `fault` inside a stage, in a process of its own.
void checkReport(void (*fault)(), const std::string &cause) {
  std::array<int, 2> ends{};
  BOOST_REQUIRE(::pipe(ends.data()) == 0);
  const int child = forkChild();
  if (child == 0) {
#if __has_feature(address_sanitizer)
    // It warns of a handler that leaves from another stack, and that is no part of irxc's report.
    __sanitizer_set_report_fd(reinterpret_cast<void *>(STDOUT_FILENO));
#endif
    ::dup2(ends[1], STDERR_FILENO);
    ::_exit(runGuarded([&] {
      setRunningStage("differentiate", "03-activity.irx");
      const CurrentFunction current("loss");
      fault();
      return ExitStatus::Done;
    }));
  }
  BOOST_TEST(waitFor(child).status == 4);
  ::close(ends[1]);
  std::array<char, 1000> said{};
  BOOST_TEST(::read(ends[0], said.data(), said.size() - 1) > 0);
  ::close(ends[0]);
  BOOST_TEST(said.data() == "irxc: internal error in the stage 'differentiate', at the function 'loss': " + cause +
                                "\nirxc: note: this is a bug in irxc; please report it with '03-activity.irx', which "
                                "reproduces it\n");
}

} // namespace

BOOST_AUTO_TEST_SUITE(faults)

BOOST_AUTO_TEST_CASE(InternalErrorsNameTheStageTheFunctionAndTheReproducer) {
  checkReport([] { throw std::logic_error("a broken invariant"); }, "a broken invariant");
  checkReport([] { std::raise(SIGSEGV); }, "Segmentation fault");
}

BOOST_AUTO_TEST_SUITE_END()
