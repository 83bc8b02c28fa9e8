// Writes a report of each kind under the given folder, for the browser tests and for anyone who
// works on the templates.

#include <fmt/core.h>

#include "core/files.h"
#include "reports/html.h"
#include "reports/junit.h"
#include "reports/tests/samples.h"
#include "reports/wording.h"

namespace lockstep::reports {
namespace {

core::SuiteResults old_release() {
  return {{samples::conforming("plain", "2.8.0"), samples::conforming("doubled", "2.8.0"),
           samples::wrong_alias("shared", "2.8.0"), samples::internal_error("mended", "2.8.0")}};
}

core::SuiteResults new_release() {
  core::SuiteResults suite = {{samples::conforming("plain"), samples::wrong_value("doubled"),
                               samples::wrong_alias("shared"), samples::conforming("mended")}};
  suite.results[2].known = {.reason = "Outputs may alias.", .link = "https://example.org/2"};
  suite.results[3].file = "cases/hooks/mended.yaml";
  return suite;
}

Scoreboard scoreboard() {
  Scoreboard board{.samples = 4};
  for (const std::string version : {"2.8.0", "2.13.0"}) {
    const core::Result wrong = samples::wrong_value("gelu-float32", version);
    const std::string label = label_of(wrong.target);
    board.columns.push_back({.target = wrong.target, .is_complete = true});
    board.cells.push_back({"abs", "float32", label, Outcome::kConforms});
    board.cells.push_back({"abs", "int8", label, Outcome::kRefused, samples::kAwkward});
    board.cells.push_back({"gelu", "float32", label, Outcome::kConforms});
    if (version == "2.13.0")
      board.cells.back() = {"gelu", "float32", label, Outcome::kWrong, "", 4, "program: x", wrong};
  }
  return board;
}

void write_all(const std::string& folder) {
  const core::SuiteResults before = old_release();
  const core::SuiteResults after = new_release();
  core::SuiteResults both = before;
  both.results.insert(both.results.end(), after.results.begin(), after.results.end());
  write_html(both, folder + "/run");
  write_html(compare(before, after), folder + "/comparison");
  write_html(samples::campaign(), folder + "/campaign");
  write_html(scoreboard(), folder + "/scoreboard");
  write_html(samples::large_run(1000, 1), folder + "/long");

  core::Result located = samples::wrong_value("located");
  located.cause = {.stage = "inductor",
                   .op = "aten.gelu.default",
                   .module = "mlp.act",
                   .file = "model.py",
                   .line = 41,
                   .code = "return self.act(x) if a<b else x",
                   .layers = {{"mlp.up", 1e-7}, {"mlp.act", 1e-2}, {"mlp.down", 1e-3}}};
  write_html(core::SuiteResults{{located}}, folder + "/located");

  const core::SuiteResults awkward = {{samples::awkward()},
                                      {{{samples::kAwkward}, samples::kAwkward}}};
  write_html(awkward, folder + "/awkward");
  core::write_file(folder + "/awkward.xml", to_junit(awkward));
}

}  // namespace
}  // namespace lockstep::reports

int main(int argc, char** argv) {
  if (argc != 2) {
    fmt::print(stderr, "usage: write_sample_reports FOLDER\n");
    return 2;
  }
  lockstep::reports::write_all(argv[1]);
}
