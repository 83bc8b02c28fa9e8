#include "harness/reproduce/repro_compiler.h"

#include <fmt/core.h>

#include "core/text.h"
#include "core/wording/checks.h"
#include "harness/reproduce/repro_adapter.h"

namespace lockstep::harness {
namespace {

using core::indented;

constexpr std::string_view kChecked = R"(calls = 0
def checked(model, compiled):
    owner = getattr(model, "__self__", model)
    owner = owner if isinstance(owner, torch.nn.Module) else model
    if compiled is model or getattr(owner, "__name__", type(owner).__name__) != {callee}:
        return compiled
    run = compiled.forward if isinstance(compiled, torch.nn.Module) else compiled
    @functools.wraps(run)
    def call(*args, **kwargs):
        nonlocal calls
        calls += 1
        if calls == {ordinal}:
            return check(model, run, owner, args, kwargs)
        return run(*args, **kwargs)
    if run is compiled:
        return call
    compiled.forward = call
    return compiled
)";

/// A fork has the same inputs, state and random draws, whatever they came from.
constexpr std::string_view kAgainstFork =
    R"(torch.ones(1, requires_grad=True).sum().backward()  # or a fork could not differentiate
def in_a_fork(compute):
    receiver, sender = multiprocessing.Pipe(False)
    state = random.getstate()
    if os.fork() == 0:
        try:
            random.setstate(state)
            sender.send(compute())
        finally:
            os._exit(0)
    sender.close()
    return receiver.recv()
def check(eager, compiled, {owner}, args, kwargs):
    def observe(run):
{observe}    expected, actual = in_a_fork(lambda: observe(eager)), in_a_fork(lambda: observe(compiled))
    {assertion}
    return compiled(*args, **kwargs)
)";

constexpr std::string_view kBackward = R"(leaves = torch.utils._pytree.tree_leaves
for tensor in leaves((args, kwargs)):
    if torch.is_tensor(tensor) and tensor.requires_grad:
        tensor.retain_grad()
result = run(*args, **kwargs)
outputs = [tensor for tensor in leaves(result) if torch.is_tensor(tensor) and tensor.requires_grad]
torch.manual_seed(0)
torch.autograd.backward(outputs, [torch.randn_like(tensor) for tensor in outputs])
)";

/// PyTorch's own wrapper stands for a module, and TORCHDYNAMO_DISABLE still switches it off.
constexpr std::string_view kThroughAdapter = R"(real = torch._dynamo.optimize("eager")
original = torch.compile
def compile(model=None, **options):
    if model is None:
        return compile
    if str(getattr(model, "__module__", "")).startswith("torch._higher_order_ops"):
        return original(model, **options)  # which is how torch.cond runs
    compiled = real(model)
    if compiled is model:
        return model
    call = lambda *args, **kwargs: run_compiled(model, *args, **kwargs)
    if isinstance(model, torch.nn.Module):
        compiled.forward = call
    else:
        compiled = functools.wraps(model)(call)
    return {}
torch.compile = compile
)";

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// A tensor cannot outlive the fork that sends it.
std::string reading_across_a_pipe(const core::Divergence& found) {
  std::string code = core::code_of(found.mismatch.path);
  if (found.values) return code + ".tolist()";
  if (found.facet == core::Facet::kValue) return code;
  if (found.mismatch.kind == core::Kind::kStride) return code + ".stride()";
  const std::string property = core::reading_of(found.mismatch.kind, code);
  return property != code ? property : "type(" + code + ").__name__";
}

std::string against_fork(const core::Divergence& found, const std::string& owner,
                         const std::string& globals) {
  const core::Mismatch& mismatch = found.mismatch;
  const std::string read = reading_across_a_pipe(found);
  std::string assertion = "assert actual == expected, (actual, expected)";
  if (mismatch.rtol > 0 || mismatch.atol > 0) {
    // Half of the error that was seen leaves room for rounding.
    const double atol = std::max(mismatch.atol, found.values ? found.values->largest_error / 2 : 0);
    assertion = fmt::format(
        "torch.testing.assert_close(torch.tensor(actual), torch.tensor(expected), rtol={:.3g}, "
        "atol={:.3g}, equal_nan=True)",
        mismatch.rtol, found.call->backward > 0 ? 10 * mismatch.atol : atol);
  }
  const std::string call(found.call->backward > 0 ? kBackward : "result = run(*args, **kwargs)\n");
  return fmt::format(kAgainstFork, fmt::arg("owner", owner),
                     fmt::arg("observe", indented(indented(globals + call + "return " + read))),
                     fmt::arg("assertion", assertion));
}

}  // namespace

std::string check_of_call(const core::Result& result) {
  const core::Divergence& found = result.divergences[0];
  const std::string owner = contains(found.path, "function") ? "function" : "module";
  const std::string globals = contains(found.path + found.check, "globals[")
                                  ? "globals = vars(sys.modules[__name__])\n"
                                  : "";
  const bool is_gradient = found.call->backward > 0;
  const bool can_fork = result.target.device == "cpu" && !found.rank;
  std::string text;
  if (can_fork && (is_gradient || (found.on_equal_inputs && found.facet == core::Facet::kValue) ||
                   (found.values && !found.mismatch.is_whole))) {
    text = against_fork(found, owner, globals);
  } else if (is_gradient) {
    return "";
  } else {
    std::string body = "result = compiled(*args, **kwargs)\n" + found.check + "\nreturn result";
    if (found.facet == core::Facet::kError) {
      const std::string& expected = found.mismatch.baseline.type;
      body = fmt::format(
          "try:\n    result = compiled(*args, **kwargs)\nexcept Exception as error:\n"
          "    if type(error).__name__ != {}:\n        sys.exit(f\"raises {{error!r}}\")\n"
          "    raise\n{}",
          core::python_quoted(expected),
          expected.empty() ? "return result" : "sys.exit(\"nothing was raised\")");
    }
    text = fmt::format("def check(eager, compiled, {}, args, kwargs):\n{}", owner,
                       indented(globals + body));
  }
  text += fmt::format(kChecked, fmt::arg("callee", core::python_quoted(found.call->callee)),
                      fmt::arg("ordinal", found.call->ordinal));
  return text;
}

std::string compiler_setup(const core::Result& judged, const std::string& source,
                           const std::string& call_check) {
  const core::TargetInfo& target = judged.target;
  if (!target.compiles) {
    return "torch.compile = lambda model=None, **_: (lambda f: f) if model is None else model\n";
  }
  const Declaration declared =
      declaration_of(target.python.empty() ? "torch:aot_eager" : target.name);
  std::string expression = core::python_quoted(declared.entry);
  std::string text;
  if (declared.is_users) {
    expression = fmt::format("pkgutil.resolve_name({})", expression);
    text = "sys.path.append(os.getcwd())  # where the back end may live\n";
  } else if (declared.is_inductor) {
    text = "import torch._inductor.config\ntorch._inductor.config.fallback_random = True\n";
  } else if (!declared.stand_in.empty()) {
    expression = "_backend";
    text = "def _make_backend():\n" +
           indented(adapter_source("compilers/" + declared.entry) +
                    adapter_source("compilers/" + declared.stand_in) + "return backend()\n") +
           "_backend = _make_backend()\n";
  }
  // In a function, so that the program's own names cannot clash with these.
  const auto redirect = [&](std::string_view replacement) {
    return text + "def _choose_compiler():\n" + indented(call_check + std::string(replacement)) +
           "_choose_compiler()\n";
  };
  const std::string result = call_check.empty() ? "{}" : "checked(model, {})";
  const bool optimizes =
      contains(source, "_dynamo.optimize") || contains(source, "import optimize");
  if (declared.kind == Declaration::Kind::kAdapter) {
    return redirect(
        adapter_setup(declared, judged) +
        fmt::format(kThroughAdapter, fmt::format(fmt::runtime(result), "compiled")) +
        (optimizes ? "torch._dynamo.optimize = lambda backend=None, **options: compile\n" : ""));
  }
  if (optimizes) {
    return redirect(fmt::format(
        "real = torch._dynamo.optimize\n"
        "torch._dynamo.optimize = lambda backend=None, **options: lambda model: {}\n",
        fmt::format(fmt::runtime(result), "real(" + expression + ", **options)(model)")));
  }
  const bool has_own_choice =
      contains(source, "backend") || contains(source, "mode=") || contains(source, "options=");
  if (!has_own_choice && call_check.empty()) {
    return text + fmt::format("torch.compile = functools.partial(torch.compile, backend={})\n",
                              expression);
  }
  return redirect(
      fmt::format("real = torch.compile\n"
                  "def compile(model=None, **options):\n"
                  "    if model is None:\n"
                  "        return functools.partial(compile, **options)\n"
                  "    options.update(backend={}{})\n"
                  "    return {}\n"
                  "torch.compile = compile\n",
                  expression, declared.is_inductor ? "" : ", mode=None, options=None",
                  fmt::format(fmt::runtime(result), "real(model, **options)")));
}

}  // namespace lockstep::harness
