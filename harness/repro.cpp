#include "harness/repro.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "fuzz/syntax/tree.h"
#include "harness/whole_tensors.h"
#include "reports/wording.h"

namespace lockstep::harness {
namespace {

using core::Facet;

constexpr std::size_t kMostChecks = 4;
constexpr std::size_t kCommentWidth = 98;

constexpr std::string_view kSpawnRanks = R"(if "RANK" not in os.environ:
    store = os.path.join(tempfile.mkdtemp(), "store")
    settings = {{**os.environ, "STORE": store, "GLOO_SOCKET_IFNAME": "lo"}}
    ranks = [subprocess.Popen([sys.executable, __file__], env={{**settings, "RANK": str(rank)}})
             for rank in range({0})]
    sys.exit(any([rank.wait() for rank in ranks]))
torch.distributed.init_process_group(
    "gloo", f"file://{{os.environ['STORE']}}", rank=int(os.environ["RANK"]), world_size={0})
)";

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

std::string indented(std::string_view code) {
  std::string result;
  for (const std::string_view line : core::split_lines(code))
    result += fmt::format("    {}\n", line);
  return result;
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

std::string compiler_setup(const core::TargetInfo& target, const std::string& source) {
  if (!target.compiles) {
    return "torch.compile = lambda model=None, **_: (lambda f: f) if model is None else model\n";
  }
  std::string backend =
      target.python.empty() ? "aot_eager" : target.name.substr(target.name.find(':') + 1);
  const std::string expression =
      contains(backend, ":") ? fmt::format("pkgutil.resolve_name({})", core::python_quoted(backend))
                             : core::python_quoted(backend);
  std::string text;
  if (contains(backend, ":"))
    text = "sys.path.append(os.getcwd())  # where the back end may live\n";
  if (backend == "inductor") {
    text = "import torch._inductor.config\ntorch._inductor.config.fallback_random = True\n";
  }
  const bool has_own_choice =
      contains(source, "backend") || contains(source, "mode=") || contains(source, "options=");
  if (!has_own_choice) {
    return text + fmt::format("torch.compile = functools.partial(torch.compile, backend={})\n",
                              expression);
  }
  return text + fmt::format(
                    "_compile = torch.compile\n"
                    "torch.compile = lambda *args, **kwargs: _compile(\n"
                    "    *args, **{{**kwargs, \"backend\": {}{}}})\n",
                    expression, backend == "inductor" ? "" : R"(, "mode": None, "options": None)");
}

std::string setup(const core::Case& test_case, const core::TargetInfo& target,
                  const std::string& body) {
  std::string text;
  if (test_case.ranks > 0) text += fmt::format(kSpawnRanks, test_case.ranks);
  if (target.device == "lazy")
    text += "import torch._lazy.ts_backend\ntorch._lazy.ts_backend.init()\n";
  if (target.device == "xla") text += "import torch_xla\n";
  if (contains(body, "compile")) text += compiler_setup(target, body);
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
  for (const std::string_view module : {"faulthandler", "functools", "inspect", "os", "pkgutil",
                                        "random", "subprocess", "sys", "tempfile", "unittest"}) {
    if (contains(added, std::string(module) + ".")) text += fmt::format("import {}\n", module);
  }
  return text + "import torch\n\n";
}

struct Checks {
  std::string before;  // the diverging statement
  std::string after;
};

Checks checks_for(const core::Result& result) {
  Checks checks;
  std::size_t count = 0;
  for (const core::Divergence& divergence : result.divergences) {
    if (divergence.facet == Facet::kTimeout) {
      checks.before += fmt::format("faulthandler.dump_traceback_later({}, exit=True)\n",
                                   static_cast<int>(result.seconds / 2) + 1);
    }
    const bool needs_second_setup = !divergence.check_setup.empty() && !checks.before.empty();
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
  const bool is_located = !result.divergences.empty() && result.divergences[0].source_line > 0;
  const int first = is_located ? start_of_statement(program, result.divergences[0].source_line) : 1;
  const int last = is_located ? result.divergences[0].source_end_line : 0;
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
  const std::string preamble = setup(test_case, result.target, body);
  const std::string future = take_future_imports(body);
  return header(result) + future + imports(preamble + checks.before + checks.after) + preamble +
         "\n" + body;
}

}  // namespace lockstep::harness
