#include "harness/reproduce/repro.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <regex>

#include "core/text.h"
#include "core/wording/checks.h"
#include "fuzz/syntax/tree.h"
#include "harness/reproduce/repro_compiler.h"
#include "harness/targets/whole_tensors.h"
#include "reports/wording.h"

namespace lockstep::harness {
namespace {

namespace fs = std::filesystem;
using core::Facet;
using core::indented;

constexpr std::size_t kMostChecks = 4;
constexpr std::size_t kCommentWidth = 98;

constexpr std::string_view kSpawnRanks = R"(if "RANK" not in os.environ:
    store = os.path.join(tempfile.mkdtemp(), "store")
    settings = {{**os.environ, "STORE": store, "GLOO_SOCKET_IFNAME": "lo"}}
    ranks = [subprocess.Popen([sys.executable, __file__], env={{**settings, "RANK": str(rank)}})
             for rank in range({0})]
    sys.exit(any([rank.wait() for rank in ranks]))
{1}torch.distributed.init_process_group(
    {2}, f"file://{{os.environ['STORE']}}", rank=int(os.environ["RANK"]), world_size={0})
)";

constexpr std::string_view kChooseGpu = R"(own_gpus = torch.cuda.device_count() >= {}
if own_gpus:
    torch.cuda.set_device(int(os.environ["RANK"]))
# Ranks that share a GPU may crash in gloo: https://github.com/pytorch/pytorch/issues/152645
backend = "nccl" if own_gpus else "cpu:gloo,cuda:gloo"
)";

std::string spawn_ranks(int ranks, const std::string& device) {
  if (device != "cuda") return fmt::format(kSpawnRanks, ranks, "", "\"gloo\"");
  return fmt::format(kSpawnRanks, ranks, fmt::format(kChooseGpu, ranks), "backend");
}

/// Wrapped, and with no character that could end the comment.
std::string comment(std::string text) {
  std::replace_if(text.begin(), text.end(), [](unsigned char c) { return c < 0x20; }, ' ');
  std::string lines;
  for (std::string_view rest = core::trim(text); !rest.empty();) {
    std::size_t end = rest.size() <= kCommentWidth ? rest.size() : rest.rfind(' ', kCommentWidth);
    if (end == std::string_view::npos) end = std::min(rest.find(' '), rest.size());
    lines += fmt::format("# {}\n", rest.substr(0, end));
    rest = core::trim(rest.substr(end));
  }
  return lines;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string header(const core::Result& result) {
  // A fixed first line keeps a case's text from being read as an encoding declaration.
  std::string text = "# A stand-alone check, written by Lockstep.\n#\n";
  text += comment(result.case_name + (result.about.empty() ? "" : ": " + result.about));
  if (!result.divergences.empty()) text += comment(reports::account_of(result));
  if (result.target.compiles && result.baseline.name != kWholeTensors &&
      result.target.device != "lazy" && result.target.device != "xla") {
    text += "# With TORCHDYNAMO_DISABLE=1 this runs eagerly, and passes.\n";
  }
  return text;
}

/// Whether a script imports a module that lies beside it.
bool imports_sibling(const core::Case& test_case, const std::string& body) {
  static const std::regex kImport(R"((?:^|\n)\s*(?:from|import) +(\w+))");
  const fs::path folder = fs::path(test_case.program.start.file).parent_path();
  return !test_case.program.start.file.empty() &&
         std::any_of(std::sregex_iterator(body.begin(), body.end(), kImport), {},
                     [&](const std::smatch& found) {
                       std::error_code ignored;
                       return fs::exists(folder / (found.str(1) + ".py"), ignored) ||
                              fs::exists(folder / found.str(1) / "__init__.py", ignored);
                     });
}

/// Runs the test that fails, or else all of them.
std::string test_runner(const core::Result& result) {
  if (result.tests == 0) return "";
  const auto failed = std::ranges::find_if(result.divergences, [](const core::Divergence& found) {
    return found.facet == Facet::kError && !found.is_of_call && !found.path.empty();
  });
  const std::string name = failed == result.divergences.end() ? "" : failed->path;
  const std::string dotted = std::regex_replace(name, std::regex("::"), ".");
  std::string run = fmt::format("import pytest\nsys.exit(pytest.main([__file__{}]))",
                                name.empty() ? "" : " + " + core::python_quoted("::" + name));
  if (contains(result.source, "unittest.TestCase") && !contains(result.source, "pytest")) {
    run = fmt::format("unittest.main(argv=[__file__{}])",
                      name.empty() ? "" : ", " + core::python_quoted(dotted));
  } else if (!name.empty() && !contains(result.source, "pytest") &&
             !contains(result.source, "setup_") &&
             std::regex_match(name, std::regex(R"(\w+(::\w+)?)"))) {
    run = std::regex_replace(name, std::regex("::"), "().") + "()";
  }
  return "if __name__ == \"__main__\":\n" + indented(run);
}

std::string setup(const core::Case& test_case, const core::Result& result, const std::string& body,
                  const std::string& call_check) {
  const core::TargetInfo& target = result.target;
  std::string text;
  if (imports_sibling(test_case, body)) {
    text += fmt::format(
        "sys.path.insert(0, {})\n",
        core::python_quoted(fs::path(test_case.program.start.file).parent_path().string()));
  }
  if (!test_case.args.empty()) {
    std::vector<std::string> words;
    for (const std::string& word : test_case.args) words.push_back(core::python_quoted(word));
    text += fmt::format("sys.argv[1:] = [{}]\n", core::join(words, ", "));
  }
  if (test_case.ranks > 0) text += spawn_ranks(test_case.ranks, target.device);
  if (target.device == "lazy")
    text += "import torch._lazy.ts_backend\ntorch._lazy.ts_backend.init()\n";
  if (target.device == "xla") text += "import torch_xla\n";
  if (contains(body, "compile") || contains(body, "optimize") || !call_check.empty())
    text += compiler_setup(result, body, call_check);
  for (const auto& [name, value] : test_case.config) {
    const std::size_t dot = name.rfind('.');
    text += fmt::format("setattr(pkgutil.resolve_name({}), {}, {})\n",
                        core::python_quoted(name.substr(0, dot)),
                        core::python_quoted(name.substr(dot + 1)), value);
  }
  if (contains(body, "DEVICE")) text += fmt::format("DEVICE = \"{}\"\n", target.device);
  if (contains(body, "random")) {
    text += fmt::format("random.seed({})\n", core::kRandomSeed);
    if (contains(body, "numpy"))
      text += fmt::format("import numpy\nnumpy.random.seed({})\n", core::kRandomSeed);
  }
  return text + fmt::format("torch.manual_seed({})\n", core::kRandomSeed);
}

/// The standard modules that the added code uses.
std::string imports(const std::string& added) {
  std::string text;
  for (const std::string_view module :
       {"faulthandler", "functools", "inspect", "multiprocessing", "os", "pkgutil", "random",
        "subprocess", "sys", "tempfile", "unittest"}) {
    if (contains(added, std::string(module) + ".")) text += fmt::format("import {}\n", module);
  }
  return text + "import torch\n\n";
}

struct Checks {
  std::string before;  // the diverging statement
  std::string after;
  const core::Divergence* first = nullptr;  // whose statement that is
};

Checks checks_for(const core::Result& result) {
  Checks checks;
  std::size_t count = 0;
  for (const core::Divergence& divergence : result.divergences) {
    if (divergence.is_of_call || divergence.is_known != result.divergences[0].is_known) continue;
    if (checks.first == nullptr) checks.first = &divergence;
    if (divergence.facet == Facet::kTimeout) {
      checks.before += fmt::format("faulthandler.dump_traceback_later({}, exit=True)\n",
                                   static_cast<int>(result.seconds / 2) + 1);
    }
    const bool needs_second_setup = !divergence.check_setup.empty() && !checks.before.empty();
    if (divergence.statement_index != checks.first->statement_index) continue;
    if (divergence.check.empty() || needs_second_setup || ++count > kMostChecks) continue;
    if (!divergence.check_setup.empty()) checks.before += divergence.check_setup + "\n";
    checks.after += divergence.check + "\n";
  }
  if (!checks.after.empty() && result.divergences[0].rank) {
    checks.after = fmt::format("if torch.distributed.get_rank() == {}:\n{}",
                               *result.divergences[0].rank, indented(checks.after));
  }
  if (!checks.after.empty() && result.baseline.name == kWholeTensors) {
    checks.after = gathering_code(result.source) + checks.after;
  }
  return checks;
}

/// A result places a definition at its `def` or `class`, and nothing may come between that and its
/// decorators.
int start_of_statement(const fuzz::Node& program, int line) {
  for (const fuzz::Node& statement : program.children) {
    if (statement.span.last_line >= line) return std::min(statement.span.line, line);
  }
  return line;
}

/// The program with the checks around the diverging statement. If it is to raise, that statement
/// is the last that runs, and is wrapped to say so.
std::string checked_program(const core::Result& result, const Checks& checks) {
  const std::vector<std::string_view> lines = core::split_lines(result.source);
  const fuzz::Node program = fuzz::try_parse(result.source).value_or(fuzz::Node());
  const auto text_of = [&](int first, int last) {
    std::string text;
    for (int line = first; line <= std::min<int>(last, std::ssize(lines)); ++line) {
      // The script has this import already; inside a string it is the program's data.
      if (lines[line - 1] == "import torch" && start_of_statement(program, line) == line) continue;
      text += fmt::format("{}\n", lines[line - 1]);
    }
    return text;
  };
  const bool is_located = checks.first != nullptr && checks.first->source_line > 0;
  const int first = is_located ? start_of_statement(program, checks.first->source_line) : 1;
  const int last = is_located ? checks.first->source_end_line : 0;
  const int end = static_cast<int>(lines.size());
  if (!result.raised) {
    return text_of(1, first - 1) + checks.before + text_of(first, last) + checks.after +
           text_of(last + 1, end);
  }
  const int raised_at = start_of_statement(program, result.raised->line);
  const std::string raising = fmt::format(
      "try:\n{}except BaseException as _error:\n"
      "    assert type(_error).__name__ == {}, repr(_error)\n"
      "else:\n    raise AssertionError(\"nothing was raised\")\n",
      indented(text_of(raised_at, result.raised->end_line)),
      core::python_quoted(result.raised->type));
  if (first >= raised_at || !is_located) {
    return text_of(1, raised_at - 1) + checks.before + raising + checks.after;
  }
  return text_of(1, first - 1) + checks.before + text_of(first, last) + checks.after +
         text_of(last + 1, raised_at - 1) + raising;
}

/// Python wants these before any other statement.
std::string take_future_imports(std::string& body) {
  std::string imports;
  std::string rest;
  for (const std::string_view line : core::split_lines(body)) {
    (line.starts_with("from __future__ import ") ? imports : rest).append(line).push_back('\n');
  }
  body = std::move(rest);
  return imports;
}

}  // namespace

std::string repro_script(const core::Case& test_case, const core::Result& result) {
  const Checks checks = checks_for(result);
  std::string body(core::trim(checked_program(result, checks)));
  body += '\n';
  for (const core::Fragment& line : test_case.expect) {
    body += contains(line.text, "\n") ? fmt::format("assert ({}\n)\n", line.text)
                                      : fmt::format("assert {}\n", line.text);
  }
  // The program's own variables make the plainer check, where they show the difference.
  const bool needs_call = !result.divergences.empty() && result.divergences[0].is_of_call &&
                          (checks.after.empty() || result.divergences[0].on_equal_inputs);
  const std::string call_check = needs_call ? check_of_call(result) : "";
  const std::string runner = test_runner(result);
  // Before a `__main__` block of the file's own, which would run every test.
  body.insert(std::min(body.rfind("\nif __name__ =="), body.size() - 1) + 1, runner);
  const std::string preamble = core::helpers_for(checks.before + checks.after + call_check) +
                               setup(test_case, result, body, call_check);
  const std::string future = take_future_imports(body);
  return header(result) + future + imports(preamble + checks.before + checks.after + runner) +
         preamble + "\n" + body;
}

}  // namespace lockstep::harness
