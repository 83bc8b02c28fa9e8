#include "compiled_engine/cuda/fused_kernel.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "reference_engine/cuda/launcher.h"
#include "reference_engine/cuda/walk.h"

namespace lockstep::compiled {
namespace {

namespace cuda = reference::cuda;
using reference::DType;

/// CUDA's limit of 4096 bytes of parameters.
constexpr std::size_t kMostWords = 512;
constexpr std::int64_t kLongestUnchunkedLane = 1024;

/// The reference computes in double and rounds. For one IEEE operation, float gives the same.
enum class Precision : std::uint8_t { kOwn, kDouble };
using enum Precision;

struct Function {
  std::string_view name;
  Precision precision;
  std::string_view expression;          ///< Of the operator's numeric arguments, in order.
  std::string_view without_alpha = {};  ///< For a third argument of 1. It is one operation.
};

constexpr Function kFunctions[] = {
    {"clone", kOwn, "{0}"},
    {"add", kDouble, "{0} + {2} * {1}", "{0} + {1}"},
    {"sub", kDouble, "{0} - {2} * {1}", "{0} - {1}"},
    {"rsub", kDouble, "{1} - {2} * {0}", "{1} - {0}"},
    {"mul", kOwn, "{0} * {1}"},
    {"div", kOwn, "{0} / {1}"},
    {"neg", kOwn, "-{0}"},
    {"abs", kOwn, "fabs({0})"},
    {"reciprocal", kOwn, "1 / {0}"},
    {"sqrt", kOwn, "sqrt({0})"},
    {"exp", kDouble, "exp({0})"},
    {"log", kDouble, "log({0})"},
    {"sin", kDouble, "sin({0})"},
    {"cos", kDouble, "cos({0})"},
    {"tanh", kDouble, "tanh({0})"},
    {"sigmoid", kDouble, "1 / (1 + exp(-{0}))"},
    {"relu", kOwn, "{0} < 0 ? 0 : {0}"},
    {"maximum", kOwn, "{1} != {1} || {0} < {1} ? {1} : {0}"},
    {"minimum", kOwn, "{1} != {1} || {1} < {0} ? {1} : {0}"},
    {"where", kOwn, "{0} != 0 ? {1} : {2}"},
    {"eq", kOwn, "{0} == {1}"},
    {"ne", kOwn, "{0} != {1}"},
    {"lt", kOwn, "{0} < {1}"},
    {"le", kOwn, "{0} <= {1}"},
    {"gt", kOwn, "{0} > {1}"},
    {"ge", kOwn, "{0} >= {1}"},
    {"threshold_backward", kOwn, "{1} <= {2} ? 0 : {0}"},
    {"sigmoid_backward", kDouble, "{0} * (1 - {1}) * {1}"},
    {"tanh_backward", kDouble, "{0} * (1 - {1} * {1})"},
};

const Function* find_function(std::string_view name) {
  const Function* found = std::ranges::find(kFunctions, name, &Function::name);
  return found == std::end(kFunctions) ? nullptr : found;
}

std::string_view type_of(DType dtype) {
  if (dtype == DType::kBool) return "unsigned char";
  return dtype == DType::kFloat32 ? "float" : "double";
}

cuda::Walk walk_of(const LoopPlan& plan) {
  reference::Layouts layouts;
  for (const LoopPlan::Transfer& load : plan.loads) layouts.push_back(load.ref.layout);
  for (const LoopPlan::Transfer& store : plan.stores) layouts.push_back(store.ref.layout);
  return {plan.domain, plan.sums.empty() ? std::vector<bool>() : plan.sums[0].reduced, layouts};
}

}  // namespace

/// Writes a kernel's source, and its parameters as the source comes to need them.
class FusedKernel::Writer {
 public:
  Writer(FusedKernel& kernel, const LoopPlan& plan)
      : kernel_(kernel), plan_(plan), walk_(walk_of(plan)) {}

  std::string write() {
    kernel_.lanes_ = walk_.count;
    if (walk_.length > kLongestUnchunkedLane)
      kernel_.chunks_ = std::lround(std::sqrt(walk_.length));
    for (const auto& [reg, value] : plan_.constants)
      line("const double r{} = {};", reg, real(value));
    open(
        fmt::format("for (Int task = Int(blockIdx.x) * blockDim.x + threadIdx.x; task < {}; "
                    "task += Int(gridDim.x) * blockDim.x)",
                    word(walk_.count * kernel_.chunks_)));
    if (plan_.sums.empty()) {
      write_coordinates("task", 0, walk_.lane_start);
      write_element();
    } else {
      write_chunk();
    }
    close();
    return fmt::format(
        "using Int = long long;\nstruct Parameters {{\n  Int word[{}];\n}};\n\n"
        "extern \"C\" __global__ void fused(const Parameters p) {{\n{}}}\n",
        kernel_.words_.size(), body_);
  }

 private:
  template <typename... T>
  void line(fmt::format_string<T...> format, T&&... arguments) {
    body_ +=
        std::string(2 * depth_, ' ') + fmt::format(format, std::forward<T>(arguments)...) + "\n";
  }
  void open(const std::string& head) {
    line("{} {{", head);
    ++depth_;
  }
  void close() {
    --depth_;
    line("}}");
  }

  std::string word(std::int64_t value) {
    kernel_.words_.push_back(value);
    return fmt::format("p.word[{}]", kernel_.words_.size() - 1);
  }
  std::string real(double value) {
    return fmt::format("__longlong_as_double({})", word(std::bit_cast<std::int64_t>(value)));
  }
  std::string pointer_to(const Ref& ref) {
    kernel_.pointers_.push_back({kernel_.words_.size(), ref});
    return fmt::format("reinterpret_cast<{}*>({})", type_of(ref.layout.dtype), word(0));
  }

  /// Defines i{first} to i{end - 1} from their row-major position.
  void write_coordinates(std::string position, std::size_t first, std::size_t end) {
    for (std::size_t d = end; d-- > first;) {
      if (d == first) return line("const Int i{} = {};", d, position);
      const std::string size = word(walk_.sizes[d]);
      line("const Int i{} = {} % {};", d, position, size);
      position += " / " + size;
    }
  }

  std::string element_of(const Ref& ref, const reference::Shape& strides) {
    std::string offset = strides.empty() ? "0" : "";
    for (std::size_t d = 0; d < strides.size(); ++d) {
      offset += fmt::format("{}i{} * {}", d > 0 ? " + " : "", d, word(strides[d]));
    }
    return fmt::format("{}[{}]", pointer_to(ref), offset);
  }

  [[nodiscard]] std::string expression_of(const LoopPlan::Step& step) const {
    const Function& function = *find_function(step.function);
    const bool drops_alpha = !function.without_alpha.empty() &&
                             std::ranges::count(plan_.constants, std::pair(step.in[2], 1.0)) > 0;
    const std::string_view type =
        function.precision == kOwn || drops_alpha ? type_of(step.computed_in) : "double";
    const auto operand = [&](std::size_t i) { return fmt::format("{}(r{})", type, step.in[i]); };
    return fmt::format(fmt::runtime(drops_alpha ? function.without_alpha : function.expression),
                       operand(0), operand(1), operand(2));
  }

  void write_element() {
    auto strides = walk_.strides.begin();
    for (const auto& [reg, ref] : plan_.loads) {
      line("const auto r{} = {};", reg, element_of(ref, *strides++));
    }
    for (const LoopPlan::Step& step : plan_.steps) {
      line("const {} r{} = {};", type_of(step.result), step.out, expression_of(step));
    }
    for (const auto& [reg, ref] : plan_.stores) line("{} = r{};", element_of(ref, *strides++), reg);
  }

  /// Neighbouring threads take neighbouring elements of a lane, so that their reads coalesce.
  void write_chunk() {
    const std::string chunks = word(kernel_.chunks_);
    write_coordinates("task / " + chunks, 0, walk_.lane_start);
    for (std::size_t i = 0; i < plan_.sums.size(); ++i) line("double total{} = 0;", i);
    line("#pragma unroll 1");
    open(fmt::format("for (Int j = task % {0}; j < {1}; j += {0})", chunks, word(walk_.length)));
    write_coordinates("j", walk_.lane_start, walk_.sizes.size());
    write_element();
    for (std::size_t i = 0; i < plan_.sums.size(); ++i)
      line("total{} += r{};", i, plan_.sums[i].reg);
    close();
    for (std::size_t i = 0; i < plan_.sums.size(); ++i) {
      const LoopPlan::Sum& sum = plan_.sums[i];
      if (kernel_.chunks_ == 1) {
        const std::string result = pointer_to(sum.result);
        line("{}[task] = total{} / {};", result, i, real(sum.divisor));
      } else {
        kernel_.chunked_sums_.push_back({kernel_.words_.size(), sum.result, sum.divisor});
        line("reinterpret_cast<double*>({})[task] = total{};", word(0), i);
      }
    }
  }

  FusedKernel& kernel_;
  const LoopPlan& plan_;
  cuda::Walk walk_;
  std::string body_;
  std::size_t depth_ = 1;
};

bool FusedKernel::has_function(std::string_view name) { return find_function(name) != nullptr; }

bool FusedKernel::can_join(std::span<const Instruction> body, const Instruction& next) {
  // Each operand and result takes at most an address and its strides.
  const std::size_t rank = LoopPlan::domain_of(next).size();
  const auto most_words = [rank](const Instruction& step) {
    return ((step.inputs.size() + 1) * (rank + 1)) + 2;
  };
  std::size_t words = 3 + rank + most_words(next);
  for (const Instruction& step : body) {
    words += most_words(step);
    if (LoopPlan::is_reduction(step) && LoopPlan::is_reduction(next) &&
        LoopPlan::reduced_dims(step) != LoopPlan::reduced_dims(next)) {
      return false;
    }
  }
  return words <= kMostWords;
}

FusedKernel::FusedKernel(const LoopPlan& plan) : elements_(reference::numel_of(plan.domain)) {
  source_ = {"fused", Writer(*this, plan).write()};
}

void FusedKernel::run(reference::Runtime& runtime, const MemoryOf& memory_of) const {
  runtime.charge_work(elements_);
  const auto operand = [&](const Ref& ref) {
    return cuda::Operand::in(memory_of(ref.buffer).buffer(), ref.layout);
  };
  std::vector<std::int64_t> words = words_;
  for (const auto& [word, ref] : pointers_)
    words[word] = std::bit_cast<std::int64_t>(operand(ref).word);
  cuda::Launcher launcher(runtime);
  cuda::Operands chunks;
  for (const ChunkedSum& sum : chunked_sums_) {
    chunks.push_back(launcher.scratch({lanes_, chunks_}, DType::kFloat64));
    words[sum.word] = std::bit_cast<std::int64_t>(chunks.back().word);
  }
  cuda::Context::of(runtime).launch(launcher.machine().load(source_),
                                    cuda::Grid::covering(lanes_ * chunks_), words.data());
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    launcher.fold(cuda::kernel::Fold::kMean, operand(chunked_sums_[i].result), {false, true},
                  {chunks[i], cuda::Operand::constant(chunked_sums_[i].divisor)});
  }
}

}  // namespace lockstep::compiled
