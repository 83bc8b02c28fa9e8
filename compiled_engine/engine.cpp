#include "compiled_engine/engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compiled_engine/autodiff/segment.h"
#include "compiled_engine/capture/backward.h"
#include "compiled_engine/capture/epilogue.h"
#include "compiled_engine/capture/needs.h"
#include "language/runtime/protocols.h"
#include "language/vm/interpreter.h"
#include "reference_engine/bindings/tensor_object.h"
#include "reference_engine/library/wrappers.h"
#include "reference_engine/session.h"
#include "reference_engine/target.h"

namespace lockstep::compiled {
namespace {

using language::Args;
using language::Frame;
using language::FrameRunner;
using language::types;
using reference::ScopedValue;

/// How often one place in a function is compiled before it runs eagerly instead.
constexpr std::size_t kMostVersions = 16;

/// A Python function that makes the call, so that what native code does around `forward`, such as
/// running hooks, is captured with it.
constexpr std::string_view kTrampoline =
    "lambda callee, /, *args, **kwargs: callee(*args, **kwargs)";

class Engine final : public reference::Compiler, public FrameRunner {
 public:
  Engine(Run& run, CompileOptions options) : run_(run), options_(options) {
    options_.host = &backward_;
    if (options.keep_stages) {
      run.state<reference::BackwardWatch>().sees = [this](const auto& node) {
        note_if_eager(node);
      };
    }
  }

  Value entry_for(Value callable, bool full_graph) override {
    static const Value enter = language::Shared::function("enter", [](Run& run, const Args& args) {
      const auto& settings = *args[0].as<language::Record>();
      return static_cast<Engine&>(*reference::compiler_of(run))
          .enter(settings[0], settings[1].as_bool(), args.drop(1));
    });
    Value function = reference::unwrap(callable);
    if (function.as<language::Function>() == nullptr) {
      function = run_.record(types().method,
                             {execute(run_, reference::compile_expression(kTrampoline)), function});
    }
    const Value settings = run_.record(types().object, {function, Value::boolean(full_graph)});
    return run_.record(types().method, {enter, settings});
  }

  [[nodiscard]] int graphs_run() const override { return graphs_run_; }

  Value call_eagerly(Value callable, const Args& args) override {
    const ScopedValue<FrameRunner*> eager(run_.frame_runner, nullptr);
    return call(run_, callable, args);
  }

  void reset() override { cache_.clear(); }

  void report(core::Observation& observation) const override {
    observation.counts.graphs = counts_.graphs;
    observation.counts.breaks = counts_.breaks;
    observation.counts.cache_hits = counts_.cache_hits;
    observation.graphs = descriptions_;
  }

  // Stretches run compiled, and the one instruction between each two eagerly. If that is a call,
  // its frame comes here too.
  Value run_frame(Run& /*run*/, Frame& frame) override {
    if (reference::runtime_of(run_).modes.below_autograd) return advance(run_, frame);
    const std::string& name = frame.code->name;
    const ScopedValue building(in_constructor_,
                               in_constructor_ || name == "__new__" || name == "__init__");
    const NodeSpan span(*this);
    while (true) {
      const std::optional<Value> compiled = run_stretch(frame);
      if (!compiled) return advance(run_, frame);
      const Value result =
          compiled->is_present() ? *compiled : advance(run_, frame, frame.executed + 1);
      if (result.is_present()) return result;
    }
  }

 private:
  /// A null stretch marks a capture that came to nothing.
  using Versions = std::vector<std::shared_ptr<Stretch>>;

  /// Marks the autograd nodes that are made while it lives as a compiled call's.
  class NodeSpan {
   public:
    explicit NodeSpan(Engine& engine) : engine_(engine), index_(engine.node_spans_.size()) {
      if (engine.options_.keep_stages) engine.node_spans_.emplace_back(now(), INT64_MAX);
    }
    NodeSpan(const NodeSpan&) = delete;
    NodeSpan& operator=(const NodeSpan&) = delete;
    ~NodeSpan() {
      if (engine_.options_.keep_stages) engine_.node_spans_[index_].second = now();
    }

   private:
    [[nodiscard]] std::int64_t now() const {
      return reference::runtime_of(engine_.run_).next_sequence();
    }

    Engine& engine_;
    std::size_t index_;
  };

  /// A segment tells of itself.
  void note_if_eager(const reference::Node& node) {
    const bool is_ours = std::ranges::any_of(node_spans_, [&](const auto& span) {
      return span.first <= node.sequence && node.sequence < span.second;
    });
    if (is_ours && dynamic_cast<const SegmentNode*>(&node) == nullptr)
      backward_.note(fmt::format("backward of {} runs eagerly: no graph holds it\n", node.name()));
  }

  Value enter(Value function, bool full_graph, const Args& args) {
    if (run_.heap().is_tentative()) return call(run_, function, args);
    const ScopedValue<FrameRunner*> compiling(run_.frame_runner, this);
    const ScopedValue strict(full_graph_, full_graph);
    return call(run_, function, args);
  }

  /// Nothing if the rest of the frame must run eagerly; otherwise as `replay`.
  std::optional<Value> run_stretch(Frame& frame) {
    if (!options_.does(Step::kCapture)) return std::nullopt;
    const Versions versions = cache_[{frame.code, frame.position}];
    bool is_refused = false;
    for (auto version = versions.rbegin(); version != versions.rend(); ++version) {
      if (const std::optional<Match> match =
              *version ? check_guards(**version, frame) : std::nullopt) {
        if (may_use(**version, *match, frame)) return run_match(**version, *match, frame);
        is_refused = true;
      }
    }
    if (versions.size() >= kMostVersions && !is_refused) return std::nullopt;
    const std::shared_ptr<Stretch> stretch = compile(frame);
    if (stretch == nullptr) return std::nullopt;
    const std::optional<Match> match = check_guards(*stretch, frame);
    if (!match) throw std::logic_error("the guards of a new stretch do not hold");
    if (!may_use(*stretch, *match, frame)) return std::nullopt;
    return run_match(*stretch, *match, frame);
  }

  /// False only where the compiler stops at an earlier step.
  bool may_use(Stretch& stretch, const Match& match, const Frame& frame) {
    if (options_.does(Step::kAll)) return true;
    const Circumstances now(run_, frame, match.inputs);
    const auto [first, is_new] = captured_under_.try_emplace(&stretch, now);
    return has_steps_for(stretch, options_) &&
           (is_new || options_.does(std::max(now.step_of_reuse(first->second),
                                             step_of_reads(run_, stretch, frame))));
  }

  std::shared_ptr<Stretch> compile(const Frame& frame) {
    std::shared_ptr<Stretch> stretch = capture(run_, frame, in_constructor_, options_);
    run_.keep(stretch);  // Its results need it for their backward pass, even after a reset.
    cache_[{frame.code, frame.position}].push_back(stretch);
    if (stretch == nullptr) {
      refuse_if_full_graph("an object that cannot be rebuilt leaves the function");
      ++counts_.breaks;
      return nullptr;
    }
    counts_.graphs += stretch->region->operator_count() > 0 ? 1 : 0;
    // A break inside a call is met again, and counted, when that call is compiled.
    counts_.breaks += stretch->cause && stretch->cause->code == frame.code ? 1 : 0;
    if (options_.keep_stages) descriptions_.push_back(describe(run_, *stretch));
    return stretch;
  }

  std::optional<Match> check_guards(Stretch& stretch, const Frame& frame) {
    return compiled::check_guards(run_, stretch, frame, {}, options_.faults);
  }

  std::optional<Value> run_match(Stretch& stretch, const Match& match, Frame& frame) {
    if (stretch.cause)
      refuse_if_full_graph(fmt::format("{} (line {})", stretch.cause->reason, stretch.cause->line));
    const std::optional<Value> result = replay(run_, stretch, match, frame, options_.faults);
    if (!result) return std::nullopt;
    graphs_run_ += stretch.region->operator_count() > 0 ? 1 : 0;
    counts_.cache_hits +=
        std::exchange(stretch.has_run, true) && stretch.region->operator_count() > 0 ? 1 : 0;
    return result;
  }

  void refuse_if_full_graph(const std::string& reason) const {
    if (full_graph_)
      throw language::Raised(reference::graph_break_error(),
                             "graph break under fullgraph=True: " + reason);
  }

  Run& run_;
  CompileOptions options_;
  bool full_graph_ = false;
  bool in_constructor_ = false;
  std::vector<std::pair<std::int64_t, std::int64_t>> node_spans_;
  std::map<std::pair<const language::Code*, std::int32_t>, Versions> cache_;
  std::map<const Stretch*, Circumstances> captured_under_;
  core::CompileCounts counts_;
  int graphs_run_ = 0;
  std::vector<std::string> descriptions_;
  BackwardCapture backward_{run_, options_, descriptions_};
};

}  // namespace

std::unique_ptr<reference::Compiler> make_compiler(Run& run, CompileOptions options) {
  return std::make_unique<Engine>(run, options);
}

std::shared_ptr<core::Target> make_target(Faults faults, reference::TargetDevice device) {
  const auto factory = [faults](Run& run, const core::Request& request) {
    reference::runtime_of(run).lazy_bugs = {
        .views_from_subclasses_fail = faults.has(Fault::kSubclassSkipsFunctionalization),
        .moves_replace_parameters = faults.has(Fault::kModuleMoveReplacesParameters)};
    return make_compiler(run, {.faults = faults,
                               .keep_stages = request.keep_graphs,
                               .last_step = step_named(request.stage)});
  };
  return reference::make_target("compiled", factory, std::move(device));
}

}  // namespace lockstep::compiled
