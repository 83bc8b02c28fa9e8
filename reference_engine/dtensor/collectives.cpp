#include "reference_engine/dtensor/collectives.h"

#include <algorithm>

#include "reference_engine/bindings/native_dispatch.h"
#include "reference_engine/cuda/collectives.h"
#include "reference_engine/dtensor/exchanges.h"
#include "reference_engine/operators/definition.h"

// Which results are views, and their strides, can be observed. So these functions pad, cut and
// copy exactly where PyTorch does.
namespace lockstep::reference::dtensor {
namespace {

std::string_view reduction_of(const Call& call) { return kReduceNames.at(call[2].integer()); }

std::vector<Part> exchange(const Call& call, Part given) {
  const Tensor self = call.self();
  const Membership& member = membership(call.runtime);
  const Shape& members = call[1].integers();
  call.runtime.charge_work(self.numel() * std::ssize(members));
  const std::string detail = call.args.size() > 2 ? fmt::format("({})", reduction_of(call)) : "";
  const std::string description =
      fmt::format("{}{} of {}{}{}", call.op.name, detail, name_of(self.dtype()), str(self.sizes()),
                  given.on_device ? " on cuda" : "");
  return run_of(call.runtime)
      .state<Exchanges>()
      .make(member, {members, description}, std::move(given));
}

std::vector<Elements> parts_of_all(const Call& call) {
  std::vector<Elements> parts;
  for (Part& part : exchange(call, {call.self().read()})) parts.push_back(std::move(part.elements));
  return parts;
}

std::vector<cuda::SharedPart> device_parts_of_all(const Call& call) {
  std::vector<cuda::SharedPart> parts;
  for (const Part& part : exchange(call, {.on_device = cuda::share(call.self())})) {
    parts.push_back(part.on_device);
  }
  return parts;
}

void gather_on_device(const Call& call, Tensor result) {
  cuda::concatenate_parts(device_parts_of_all(call), call.self().layout(), result);
}

void reduce_on_device(const Call& call, Tensor result) {
  cuda::reduce_parts(device_parts_of_all(call), call.self().layout(), reduction_of(call), result);
}

void broadcast_on_device(const Call& call, Tensor result) {
  cuda::concatenate_parts({device_parts_of_all(call).front()}, call.self().layout(), result);
}

Layout same_sizes(const Call& call) {
  return contiguous_layout(call.self().sizes(), call.self().dtype());
}

Layout stacked_sizes(const Call& call) {
  Shape sizes = call.self().sizes();
  sizes.front() *= std::ssize(call[1].integers());
  return contiguous_layout(sizes, call.self().dtype());
}

Elements gather_kernel(const Call& call, const Layout& /*result*/) {
  Elements all;
  for (const Elements& part : parts_of_all(call)) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Scalar combine(Reduce reduce, Scalar a, Scalar b) {
  if (reduce == Reduce::kSum || reduce == Reduce::kAvg) return a + b;
  if (a.is_nan() || b.is_nan()) refuse("a maximum or minimum over ranks that hold NaN");
  return (a < b) == (reduce == Reduce::kMax) ? b : a;
}

Elements reduce_kernel(const Call& call, const Layout& /*result*/) {
  const auto reduce = static_cast<Reduce>(call[2].integer());
  const std::vector<Elements> parts = parts_of_all(call);
  Elements result = parts.front();
  for (std::size_t i = 0; i < result.size(); ++i) {
    for (std::size_t k = 1; k < parts.size(); ++k) {
      result[i] = combine(reduce, result[i], parts[k][i]);
    }
    if (reduce == Reduce::kAvg) result[i] = result[i].real() / static_cast<double>(parts.size());
  }
  return result;
}

/// They are not in the table of operators, because `torch.ops.aten` does not have them.
Tensor collective(std::string_view name, Args args) {
  static const std::deque<Operator> kOperators = [] {
    std::deque<Operator> operators;
    Family family(operators, "collectives");
    // Like a random draw, a collective has an effect, so no pass may merge or drop one.
    const auto add = [&](std::string_view schema, Operator::Rule rule, Operator::Kernel kernel,
                         Operator::DeviceKernel on_device) {
      family.add(schema)
          .rule(rule)
          .kernel(kernel)
          .device_kernel(on_device)
          .not_differentiable()
          .random();
    };
    add("all_gather(Tensor self, int[] ranks)", stacked_sizes, gather_kernel, gather_on_device);
    add("all_reduce(Tensor self, int[] ranks, int reduce)", same_sizes, reduce_kernel,
        reduce_on_device);
    add(
        "broadcast(Tensor self, int[] ranks)", same_sizes,
        [](const Call& call, const Layout&) { return parts_of_all(call).front(); },
        broadcast_on_device);
    return operators;
  }();
  const Tensor self = args.front().tensor();
  if (self->python_dispatch) refuse("{} of a tensor subclass", name);
  return self.runtime()
      .call(*std::ranges::find(kOperators, name, &Operator::name), std::move(args))
      .front();
}

Tensor narrowed(Tensor tensor, std::int64_t dim, Chunk chunk) {
  return op("narrow", {tensor, dim, chunk.start, chunk.length});
}

Tensor padded(Tensor tensor, std::int64_t dim, std::int64_t size) {
  if (tensor.size(dim) > size) refuse("a shard that is longer than its DTensor's shape allows");
  if (tensor.size(dim) == size) return tensor;
  Shape sizes = tensor.sizes();
  sizes[dim] = size - sizes[dim];
  return op(
      "cat",
      {Tensors{tensor, zeros(tensor.runtime(), sizes, tensor.dtype(), tensor.device())}, dim});
}

Tensor unpadded(Tensor tensor, std::int64_t dim, std::int64_t size) {
  return tensor.size(dim) == size ? tensor : narrowed(tensor, dim, {0, size});
}

/// One axis of the mesh, as one rank sees it.
class Axis {
 public:
  Axis(Runtime& runtime, const Shape& mesh, std::size_t axis)
      : runtime_(runtime),
        members_(peers(mesh, axis, membership(runtime).rank)),
        count_(mesh[axis]),
        index_(coordinate(mesh, axis, membership(runtime).rank)) {}

  /// `sizes` are those of the tensor that this axis cuts.
  [[nodiscard]] Tensor move(Tensor local, const Shape& sizes, Placement from, Placement to) const {
    if (count_ == 1) return local;
    if (to.is_partial()) {
      if (!from.is_replicate()) refuse("redistributing {} to {}", from.str(), to.str());
      return share_of(local, to.reduce());
    }
    if (from.is_replicate()) return op("clone", {own_chunk(local, to.dim())});
    if (from.is_partial()) {
      const Tensor total = all_reduce(local, from.reduce(), members_);
      return to.is_shard() ? scattered(total, to.dim()) : total;
    }
    if (to.is_shard()) return reshard(local, sizes, from.dim(), to.dim());
    const ScopedValue untracked(runtime_.modes.below_autograd, true);
    const std::int64_t size = sizes[from.dim()];
    return contiguous(unpadded(gathered(local, from.dim(), size), from.dim(), size));
  }

  [[nodiscard]] Tensor distribute(Tensor whole, Placement placement) const {
    const Tensor sent = collective("broadcast", {whole, members_});
    if (!placement.is_shard()) {
      const Tensor local = contiguous(whole);
      receive_into(local, sent);
      return placement.is_partial() ? share_of(local, placement.reduce()) : local;
    }
    const std::int64_t dim = placement.dim();
    const Tensor part = own_chunk(sent, dim);
    const std::int64_t full = longest(whole.size(dim));
    const Tensor local = op("zeros_like", {contiguous(narrowed(whole, dim, {0, full}))});
    receive_into(local, padded(part, dim, full));
    return contiguous(unpadded(local, dim, part.size(dim)));
  }

 private:
  [[nodiscard]] std::int64_t longest(std::int64_t size) const {
    return chunk_of(size, count_, 0).length;
  }

  [[nodiscard]] Tensor own_chunk(Tensor tensor, std::int64_t dim) const {
    return narrowed(tensor, dim, chunk_of(tensor.size(dim), count_, index_));
  }

  [[nodiscard]] Tensor share_of(Tensor whole, Reduce reduce) const {
    if (reduce != Reduce::kSum) return whole;
    if (!is_floating(whole.dtype())) refuse("splitting integers into a pending sum");
    return whole / count_;
  }

  /// What a reduce-scatter leaves: a chunk at the start of a padded buffer.
  [[nodiscard]] Tensor scattered(Tensor total, std::int64_t dim) const {
    const ScopedValue untracked(runtime_.modes.below_autograd, true);
    const Tensor part = own_chunk(total, dim);
    const Tensor buffer = padded(part, dim, longest(total.size(dim)));
    return unpadded(op("clone", {buffer, "contiguous_format"}), dim, part.size(dim));
  }

  /// All shards of dimension `dim`, whose length is `size`, padded and side by side.
  [[nodiscard]] Tensor gathered(Tensor local, std::int64_t dim, std::int64_t size) const {
    const Tensor all = collective("all_gather", {padded(local, dim, longest(size)), members_});
    return dim == 0 ? all : op("cat", {multi_op("chunk", {all, count_, 0}), dim});
  }

  [[nodiscard]] Tensor reshard(Tensor local, const Shape& sizes, std::int64_t from,
                               std::int64_t to) const {
    if (local.size(to) != sizes[to]) refuse("moving a shard to a dimension that is already cut");
    const Tensor wide = padded(local, to, longest(sizes[to]) * count_);
    const Tensor part = contiguous(own_chunk(gathered(wide, from, sizes[from]), to));
    return unpadded(unpadded(part, from, sizes[from]), to,
                    chunk_of(sizes[to], count_, index_).length);
  }

  Runtime& runtime_;
  Shape members_;
  std::int64_t count_;
  std::int64_t index_;
};

}  // namespace

const Membership& membership(Runtime& runtime) {
  const Membership& member = run_of(runtime).state<Membership>();
  if (member.group == nullptr) refuse("torch.distributed in a case without `ranks`");
  if (runtime.python->has_mode()) refuse("torch.distributed under a dispatch mode");
  return member;
}

Tensor all_reduce(Tensor local, Reduce reduce, const Shape& members) {
  if (local.dtype() == DType::kBool || (reduce == Reduce::kAvg && !is_floating(local.dtype()))) {
    refuse("this reduction of {} over ranks", name_of(local.dtype()));
  }
  return collective("all_reduce", {local, members, static_cast<int>(reduce)});
}

void receive_into(Tensor local, Tensor received) {
  const ScopedValue untracked(local.runtime().modes.below_autograd, true);
  op("copy_", {local, received});
}

Tensor redistribute_local(Tensor local, const Shape& sizes, const Spec& from,
                          const Placements& to) {
  Runtime& runtime = local.runtime();
  for (const Step& step : steps_between(from, to)) {
    if (numel_of(sizes) == 0) refuse("redistributing an empty DTensor");
    const Shape cut = from.local_sizes(sizes, membership(runtime).rank, step.axis);
    local = Axis(runtime, from.mesh, step.axis).move(local, cut, step.from, step.to);
  }
  return local;
}

Tensor distribute_local(Tensor whole, const Spec& spec) {
  for (std::size_t axis = 0; axis < spec.mesh.size(); ++axis) {
    whole = Axis(whole.runtime(), spec.mesh, axis).distribute(whole, spec.placements[axis]);
  }
  return whole;
}

}  // namespace lockstep::reference::dtensor
