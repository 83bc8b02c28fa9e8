#include <charconv>
#include <map>

#include "fuzz/reducer/passes/passes.h"

namespace lockstep::fuzz::passes {
namespace {

/// Sizes up to this are left alone: changing them costs calls and gains little.
constexpr long kSmall = 12;

Node number(std::string text) { return {.kind = Syntax::kNumber, .text = std::move(text)}; }

bool is_float_literal(const Node& call) {
  if (callee_of(call) != "tensor" || call.children.size() < 2 || !call[1].is(Syntax::kList)) {
    return false;
  }
  bool floats = !call[1].children.empty();
  walk(call[1], [&](const Node& node) {
    floats &= node.is(Syntax::kList) || node.is(Syntax::kUnary) ||
              (node.is(Syntax::kNumber) && node.text.find('.') != std::string::npos);
  });
  return floats;
}

/// `torch.tensor([[...], [...]])` becomes `torch.ones(2, 3)`, or `torch.ones(2)` if `flat`.
void make_ones(Node& call, bool flat) {
  std::vector<Node> sizes;
  for (const Node* row = &call[1]; row->is(Syntax::kList) && !row->children.empty();
       row = &(*row)[0]) {
    sizes.push_back(number(std::to_string(row->children.size())));
  }
  if (flat) sizes = {number("2")};
  call[0].text = "ones";
  call.children.insert(call.children.erase(call.children.begin() + 1), sizes.begin(), sizes.end());
}

/// All tensors change together, as their shapes have to agree.
void literal_tensors(const Node& program, Edits& edits) {
  for (const bool flat : {true, false}) {
    edits.rewrite(program, flat ? 0 : 1, flat ? 0.3 : 0.31, [flat](Node& tree, Node&) {
      walk_editable(tree, [&](Node& node, Node&) {
        if (is_float_literal(node)) make_ones(node, flat);
      });
    });
  }
}

/// A size that occurs in several places has to change in all of them.
void large_sizes(const Node& program, Edits& edits) {
  std::map<long, std::string> sizes;
  walk_editable(program, [&](const Node& node, const Node&) {
    if (!node.is(Syntax::kNumber)) return;
    long size = 0;
    const char* end = node.text.data() + node.text.size();
    if (std::from_chars(node.text.data(), end, size).ptr == end && size > kSmall) {
      sizes[size] = node.text;
    }
  });
  for (const auto& [size, text] : sizes) {
    for (const long smaller : {2L, 4L, size / 2}) {
      const std::uint32_t variant =
          static_cast<std::uint32_t>(size) * 8 + (smaller <= 4 ? smaller : 5);
      const double risk = smaller == 2 ? 0.2 : 0.4;
      edits.rewrite(program, variant, risk, [text = text, smaller](Node& tree, Node&) {
        walk_editable(tree, [&](Node& node, Node&) {
          if (node.is(Syntax::kNumber) && node.text == text) node.text = std::to_string(smaller);
        });
      });
    }
  }
}

void random_values(const Node& program, Edits& edits) {
  walk_editable(program, [&](const Node& node, const Node&) {
    if (!is_one_of(callee_of(node), {"rand", "randn"}) || root_of(node) != "torch") return;
    edits.rewrite(node[0], 0, 0.2, [](Node&, Node& callee) { callee.text = "ones"; });
  });
}

}  // namespace

void data(const Node& program, Edits& edits) {
  literal_tensors(program, edits);
  large_sizes(program, edits);
  random_values(program, edits);
}

}  // namespace lockstep::fuzz::passes
