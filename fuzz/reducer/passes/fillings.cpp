#include "fuzz/reducer/passes/fillings.h"

#include <algorithm>
#include <charconv>
#include <functional>
#include <numeric>
#include <optional>

#include "fuzz/operator_programs.h"
#include "language/syntax/parser.h"

namespace lockstep::fuzz::passes {
namespace {

using Shape = std::vector<long>;

constexpr long kPlenty = 1L << 30;  // so that a user's absurd shape does not overflow
constexpr long kMostSpelledOut = 24;
constexpr std::size_t kMostValuesTriedAlone = 4;

Node number(long value) { return {.kind = Syntax::kNumber, .text = std::to_string(value)}; }

std::optional<long> whole_number(const Node& node) {
  long value = 0;
  const char* end = node.text.data() + node.text.size();
  const bool is_whole =
      node.is(Syntax::kNumber) && std::from_chars(node.text.data(), end, value).ptr == end;
  return is_whole ? std::optional(value) : std::nullopt;
}

/// Nothing unless the node is `filled((2, 3), [...], dtype)`.
std::optional<Shape> shape_of(const Node& node) {
  if (callee_of(node) != kFilled || node.children.size() != 4 || !node[1].is(Syntax::kTuple) ||
      !node[2].is(Syntax::kList) || node[2].children.empty()) {
    return std::nullopt;
  }
  Shape shape;
  for (const Node& size : node[1].children) {
    const std::optional<long> value = whole_number(size);
    if (!value) return std::nullopt;
    shape.push_back(*value);
  }
  return shape;
}

long count_of(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), 1L, [](long count, long size) {
    return std::min(count * std::min(size, kPlenty), kPlenty);
  });
}

/// Values beyond the last element go too.
void set_shape(Node& call, const Shape& shape) {
  call[1].children.clear();
  for (const long size : shape) call[1].children.push_back(number(size));
  std::vector<Node>& values = call[2].children;
  values.resize(std::clamp(count_of(shape), 1L, static_cast<long>(values.size())));
}

/// An edit is a new question whenever what it starts from has changed.
std::uint32_t variant_of(const Shape& facts) {
  std::uint32_t hash = 2166136261U;
  for (const long fact : facts) hash = (hash ^ static_cast<std::uint32_t>(fact)) * 16777619U;
  return hash;
}

/// Tensors of one shape mostly have to stay so.
void reshape_all(const Node& call, const Shape& from, const Shape& to, double risk, Edits& edits) {
  Shape facts = from;
  facts.push_back(-1);
  facts.insert(facts.end(), to.begin(), to.end());
  edits.rewrite(call, variant_of(facts), risk, [from, to](Node& program, Node&) {
    walk(program, [&](Node& node) {
      if (shape_of(node) == from) set_shape(node, to);
    });
  });
}

void axes(const Node& call, const Shape& shape, Edits& edits) {
  if (shape.size() > 1) {
    reshape_all(call, shape, {count_of(shape)}, 0.45, edits);
    if (shape[0] == 1) reshape_all(call, shape, {shape.begin() + 1, shape.end()}, 0.4, edits);
  }
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    for (const long smaller : {1L, 2L, shape[axis] / 2}) {
      if (smaller >= shape[axis] || smaller == 0) continue;
      Shape to = shape;
      to[axis] = smaller;
      reshape_all(call, shape, to, smaller <= 2 ? 0.3 + 0.05 * smaller : 0.5, edits);
    }
  }
}

void rename_in(Node& node, long from, long to) {
  if (is_operator_helper(node)) return;
  if (std::optional<Shape> shape = shape_of(node)) {
    std::ranges::replace(*shape, from, to);
    return set_shape(node, *shape);
  }
  if (whole_number(node) == from) node.text = std::to_string(to);
  for (Node& child : node.children) rename_in(child, from, to);
}

/// A size that tensors of different shapes share, or that a layer or an argument names too.
void shared_size(const Node& program, long size, Edits& edits) {
  for (const long smaller : {2L, size / 2}) {
    if (smaller >= size || smaller < 2) continue;
    edits.rewrite(program, variant_of({size, smaller}), 0.52,
                  [size, smaller](Node& tree, Node&) { rename_in(tree, size, smaller); });
  }
}

/// Halving brings the value that matters to the front, where a smaller shape keeps it.
void values(const Node& call, Edits& edits) {
  const std::vector<Node>& all = call[2].children;
  const auto count = static_cast<long>(all.size());
  const auto propose = [&](long choice, double risk, const std::vector<Node>& kept) {
    if (kept == all) return;
    edits.rewrite(call, variant_of({-2, count, choice}), risk, [all, kept](Node&, Node& site) {
      if (!shape_of(site) || site[2].children != all) return;
      site[2].children = kept;
      for (Node& value : site[2].children) clear_ids(value);
    });
  };
  propose(-1, 0.33, {number(1)});
  if (count == 1) return;
  propose(-2, 0.38, {all.begin(), all.begin() + count / 2});
  propose(-3, 0.42, {all.begin() + count / 2, all.end()});
  for (long i = 0; i < count && all.size() <= kMostValuesTriedAlone; ++i) {
    std::vector<Node> plainer = all;
    plainer[i] = number(1);
    propose(i, 0.55, plainer);
  }
}

void dtype(const Node& program, const Node& call, Edits& edits) {
  const std::string& name = call[3].text;
  if (!call[3].is(Syntax::kAttribute) || name == "float32") return;
  edits.rewrite(program, variant_of({name.begin(), name.end()}), 0.45, [name](Node& tree, Node&) {
    walk(tree, [&](Node& node) {
      if (node.is(Syntax::kAttribute) && node.text == name && node[0].text == "torch")
        node.text = "float32";
    });
  });
}

/// The calls that give a tensor its layout undo each other, so they go together.
void layout(const Node& statement, Edits& edits) {
  if (assigned_name(statement).empty()) return;
  const Node& laid_out =
      callee_of(statement[1]) == "requires_grad_" && statement[1][0].is(Syntax::kAttribute)
          ? statement[1][0][0]
          : statement[1];
  const Node* plain = &laid_out;
  while (!shape_of(*plain) && !plain->children.empty()) plain = &(*plain)[0];
  if (plain != &laid_out && shape_of(*plain)) edits.promote(laid_out, *plain, 0.25);
}

Node nested(const Shape& shape, std::size_t axis, const std::vector<Node>& cycle,
            std::size_t& next) {
  if (axis == shape.size()) return cycle[next++ % cycle.size()];
  Node list{.kind = Syntax::kList};
  for (long i = 0; i < shape[axis]; ++i)
    list.children.push_back(nested(shape, axis + 1, cycle, next));
  return list;
}

}  // namespace

void fillings(const Node& program, Edits& edits) {
  if (!is_operator_program(program)) return;
  std::set<Shape> shapes;
  std::set<long> sizes;
  walk(program, [&](const Node& node) {
    if (const std::optional<Shape> shape = shape_of(node)) {
      if (shapes.insert(*shape).second) axes(node, *shape, edits);
      sizes.insert(shape->begin(), shape->end());
      values(node, edits);
      dtype(program, node, edits);
    } else if (callee_of(node) == kDifferentiate && node.children.size() == 2) {
      Node plain = language::parse_expression("RESULT.sum().backward()");
      substitute(plain, "RESULT", node[1]);
      edits.replace(node, 0, 0.5, std::move(plain));
    }
  });
  for (const Node& statement : program.children) layout(statement, edits);
  for (const long size : sizes) shared_size(program, size, edits);
}

std::set<NodeId> reserved_nodes(const Node& program) {
  std::set<NodeId> reserved;
  if (!is_operator_program(program)) return reserved;
  const auto reserve = [&](const Node& node) { reserved.insert(id_of(node)); };
  walk(program, [&](const Node& node) {
    if (is_operator_helper(node)) walk(node, reserve);
    if (!shape_of(node)) return;
    for (const Node& argument : node.children) walk(argument, reserve);
  });
  return reserved;
}

void spell_out_fillings(Node& program) {
  if (!is_operator_program(program)) return;
  walk(program, [](Node& node) {
    const std::optional<Shape> shape = shape_of(node);
    if (!shape) return;
    const long count = count_of(*shape);
    const std::vector<Node>& cycle = node[2].children;
    const bool is_uniform = count == 0 || (cycle.size() == 1 && count > 1);
    if (!is_uniform && count > kMostSpelledOut) return;
    Node plain = language::parse_expression(
        is_uniform ? "torch.full(SHAPE, VALUES, dtype=DTYPE, device=DEVICE)"
                   : "torch.tensor(VALUES, dtype=DTYPE, device=DEVICE)");
    std::size_t next = 0;
    substitute(plain, "SHAPE", node[1]);
    substitute(plain, "VALUES", is_uniform ? cycle[0] : nested(*shape, 0, cycle, next));
    substitute(plain, "DTYPE", node[3]);
    node = std::move(plain);
  });
}

}  // namespace lockstep::fuzz::passes
