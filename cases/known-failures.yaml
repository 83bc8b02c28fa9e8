# Where PyTorch departs from docs/semantics.md. A run that meets one of these still succeeds.
# `lockstep run cases/ --target T --python EXE --update-known` brings the entries up to date.
# The reasons are model-written. `intended` marks what PyTorch documents as a limit.
format: 2
failures:
  - case: acosh-of-huge-double-is-finite
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements angle#1 result, elements angles]
    reason: angles[0] is 369.10676205960726 in eager but inf when compiled; 16 of 16 elements differ, the first at [0]
    link: https://github.com/pytorch/pytorch/issues/198134
  - case: adaptive-max-pool-gradient-in-channels-last-3d
    target: torch:inductor
    versions: ["2.13"]
    differences: ["elements peaks#1 args[0].grad", elements volume.grad, stride peaks#1 result]
    reason: after call 1 of peaks, result.stride() is (24, 8, 4, 2, 1) in eager but (24, 1, 12, 6, 3) when compiled
    link: https://github.com/pytorch/pytorch/issues/197888
  - case: add-heeds-alpha
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result]
    reason: result is [3.0] in eager but [2.0] when compiled
  - case: addmm-without-alpha-skips-the-product
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [[1.0]] in eager but [[nan]] when compiled
  - case: addmm-without-alpha-skips-the-product
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [[1.0]] in eager but [[nan]] when compiled
  - case: addmm-without-alpha-skips-the-product
    target: tvm
    versions: ["0.27"]
    differences: [shape f#1 result, shape result]
    reason: result.shape is (1, 1) in eager but (1,) when compiled
  - case: addmm-without-alpha-skips-the-product
    target: iree
    versions: ["3.14"]
    differences: [elements f#1 result, elements result]
    reason: result is [[1.0]] in eager but [[nan]] when compiled
  - case: addmm-without-alpha-skips-the-product
    target: executorch
    versions: ["1.6"]
    differences: [elements f#1 result, elements result]
    reason: result is [[1.0]] in eager but [[nan]] when compiled
  - case: addmm-without-alpha-skips-the-product
    target: torch:inductor
    versions: ["2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is [[1.0]] in eager but [[nan]] when compiled
  - case: aliased-out-argument-is-transposed-after-a-break
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value, stride]
    reason: The out= result comes back as another object, so the transpose misses the caller's tensor.
  - case: aliased-out-argument-is-transposed-after-a-break
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["elements step#1 args[1]", elements y, "stride step#1 args[1]", stride y, "expect y.tolist() == [[1, 9], [4, 16]]"]
    reason: The out= result comes back as another object, so the transpose misses the caller's tensor.
  - case: all-over-no-axes-keeps-the-shape
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [shape f#1 result, shape result]
    reason: result.shape is (1,) in eager but () when compiled
  - case: always-call-hook-runs-after-error
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [state]
    reason: An always_call hook does not run when a traced forward raises.
  - case: always-call-hook-runs-after-error
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [length trail, "expect trail == [None] and out.tolist() == [-1, -1]"]
    reason: An always_call hook does not run when a traced forward raises.
  - case: angle-of-transposed-complex-numbers-is-contiguous
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (2, 1) in eager but (1, 3) when compiled
  - case: antialiased-resize-averages
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result]
    reason: result is [[[[2.6666667]]]] in eager but [[[[1.0]]]] when compiled
  - case: antialiased-resize-averages
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:8:10: error: failed to legalize operation 'torch.operator' that was explicitly marked illegal: %4 = \"torch.operator\"(%arg0, %3, %1, %0) <{name = \"torch.aten._upsample_bilinear2d_aa.vec\"}> : (!torch.vtensor<[1,1,1,..."
  - case: any-of-bytes-is-a-byte
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [dtype f#1 result, dtype result]
    reason: result.dtype is torch.uint8 in eager but torch.bool when compiled
  - case: any-of-floats-is-a-boolean
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result, dtype f#1 result, dtype result]
    reason: result is True in eager but -0.5 when compiled
  - case: arange-counts-its-steps-in-float64
    target: onnxruntime
    versions: ["1.32"]
    differences: [shape f#1 result, shape result]
    reason: result.shape is (1,) in eager but (2,) when compiled
  - case: arange-counts-its-steps-in-float64
    target: openvino
    versions: ["2026.5"]
    differences: [shape f#1 result, shape result]
    reason: result.shape is (1,) in eager but (2,) when compiled
  - case: arange-counts-its-steps-in-float64
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:10:10: error: failed to legalize operation 'arith.truncf' that was explicitly marked illegal: %2 = \"arith.truncf\"(%1) : (f64) -> f32 loc(callsite(\"<stdin>\":10:10 at \"<stdin>\":10:10))"
  - case: argmax-finds-nan
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is 2 in eager but 3 when compiled
  - case: argmax-finds-nan
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is 2 in eager but 3 when compiled
  - case: argmax-finds-nan
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result]
    reason: result is 2 in eager but 3 when compiled
  - case: argmax-finds-nan
    target: iree
    versions: ["3.14"]
    differences: [elements f#1 result, elements result]
    reason: result is 2 in eager but 3 when compiled
  - case: argmin-of-a-scalar-has-no-axis-to-keep
    target: openvino
    versions: ["2026.5"]
    differences: [shape f#1 result, shape result]
    reason: result.shape is () in eager but (1,) when compiled
  - case: argmin-of-a-scalar-has-no-axis-to-keep
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises CompilerError when compiled, from InternalError: Check failed: ndim != 0 (0 vs. 0) : Cannot reduce a 0 dim Tensor"
  - case: argmin-of-a-scalar-has-no-axis-to-keep
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:4:13: error: failed to legalize operation 'torch.constant.bool': %0 = \"torch.constant.bool\"() <{value = true}> : () -> !torch.bool loc(\"<stdin>\":4:13)"
  - case: argument-aliases-a-buffer-on-second-call
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Nothing guards that an argument and a buffer are separate.
  - case: argument-aliases-a-buffer-on-second-call
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements Model#2 result, elements together, "expect together.tolist() == [4, 4]"]
    reason: Nothing guards that an argument and a buffer are separate.
  - case: argument-is-no-longer-the-global-tensor
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Nothing guards that the argument is still the global tensor.
  - case: argument-is-no-longer-the-global-tensor
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements second, elements step#2 result, "expect second.tolist() == [2, 2]"]
    reason: Nothing guards that the argument is still the global tensor.
  - case: argument-leaves-its-view-by-data-assignment
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [value, identity]
    reason: A view and its former base are taken to share memory, though .data was assigned.
  - case: argument-leaves-its-view-by-data-assignment
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: A view and its former base are taken to share memory, though .data was assigned.
  - case: argument-leaves-its-view-by-data-assignment
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements bump#1 result, elements out, "identity-lost bump#1 args[1]", identity-lost out, "alias-gained bump#1 args[0]", "expect out.tolist() == [1, 1]"]
    reason: A view and its former base are taken to share memory, though .data was assigned.
  - case: argument-turns-out-to-be-the-global-object
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Nothing guards that two plain objects are separate.
  - case: argument-turns-out-to-be-the-global-object
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements route#2 result, elements second, "expect first.tolist() == [10, 10] and second.tolist() == [2, 2]"]
    reason: Nothing guards that two plain objects are separate.
  - case: argwhere-of-a-scalar-has-no-columns
    target: onnxruntime
    versions: ["1.32"]
    differences: [shape f#1 result, shape result]
    reason: result.shape is (1, 0) in eager but (1, 1) when compiled
  - case: argwhere-of-a-scalar-has-no-columns
    target: openvino
    versions: ["2026.5"]
    differences: [shape f#1 result, shape result]
    reason: result.shape is (1, 0) in eager but (1, 1) when compiled
  - case: argwhere-of-a-scalar-has-no-columns
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from AssertionError: Unsupported function types ['nonzero.default']"
  - case: argwhere-of-a-scalar-has-no-columns
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:3:10: error: failed to legalize operation 'torch.operator' that was explicitly marked illegal: %4 = \"torch.operator\"(%arg0) <{name = \"torch.aten.argwhere\"}> : (!torch.vtensor<[],f32>) -> !torch.vtensor<[?,0],si64>..."
  - case: as-strided-of-view-addresses-storage
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: Functionalization declines a write through as_strided of another view.
    link: https://github.com/pytorch/pytorch/issues/104505
  - case: as-strided-of-view-addresses-storage
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-gained]
    reason: Functionalization declines a write through as_strided of another view.
    link: https://github.com/pytorch/pytorch/issues/104505
  - case: as-strided-outside-a-written-row-is-untouched
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: A window outside the written row is read as if it were inside.
  - case: as-strided-outside-a-written-row-is-untouched
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements out, elements step#1 result, "expect out.tolist() == [5, 5]"]
    reason: A window outside the written row is read as if it were inside.
  - case: as-strided-scatter-counts-the-gaps-of-its-input
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is [[1.0, 1.0], [0.0, 0.0]] in eager but [[1.0, 1.0], [1.0, 1.0]] when compiled; 2 of 4 elements differ, the first at [1, 0]
  - case: as-strided-scatter-ignores-storage-offset
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is [4.0, 5.0, 6.0, 7.0] in eager but [-1.0, -2.0, 6.0, 7.0] when compiled; 2 of 4 elements differ, the first at [0]
  - case: atan2-of-two-zeros
    target: iree
    versions: ["3.14"]
    differences: [elements f#1 result, elements result]
    reason: result is [0.0] in eager but [nan] when compiled
  - case: atan2-on-the-negative-axis
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [3.1415927] in eager but [-3.1415927] when compiled
  - case: attention-keeps-its-softmax-axis
    target: torch:inductor
    versions: ["2.13"]
    differences: [elements mix#1 result, elements mixed]
    reason: mixed[0, 0, 0, 0] is -0.25339335 in eager but -0.07156091 when compiled; 48 of 48 elements differ, the first at [0, 0, 0, 0]
    link: https://github.com/pytorch/pytorch/issues/196468
  - case: attention-of-matrices-gives-a-matrix
    target: onnxruntime
    versions: ["1.32"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises CompilerError when compiled, from AssertionError: only 4D query, key, and value are supported"
  - case: attention-of-matrices-gives-a-matrix
    target: openvino
    versions: ["2026.5"]
    differences: [shape f#1 result, shape result]
    reason: result.shape is (1, 1) in eager but (1,) when compiled
  - case: attention-of-matrices-gives-a-matrix
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:8:10: error: failed to legalize operation 'torch.aten.scaled_dot_product_attention' that was explicitly marked illegal: %3 = \"torch.aten.scaled_dot_product_attention\"(%arg0, %arg0, %arg0, %0, %1, %2, %0, %2) : (!t..."
  - case: attention-of-permuted-operands-is-contiguous
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["stride f#1 result[1]", "stride result[1]"]
    reason: result[1].stride() is (8, 4, 2, 1) in eager but (8, 2, 4, 1) when compiled
  - case: attention-returns-its-log-sum
    target: executorch
    versions: ["1.6"]
    differences: ["shape f#1 result[1]", "shape result[1]"]
    reason: result[1].shape is (1, 1, 1) in eager but (1, 1, 1, 1) when compiled
  - case: attention-returns-its-log-sum
    target: export
    versions: ["2.16"]
    differences: ["shape f#1 result[1]", "shape result[1]"]
    reason: result[1].shape is (1, 1, 1) in eager but (1, 1, 1, 1) when compiled
  - case: attention-returns-its-log-sum
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: It refuses the operator.
  - case: attention-returns-its-log-sum
    target: onnxruntime
    versions: ["1.32"]
    differences: ["shape f#1 result[1]", "shape result[1]"]
    reason: result[1].shape is (1, 1, 1) in eager but (1, 1, 32) when compiled
  - case: attention-returns-its-log-sum
    target: openvino
    versions: ["2026.5"]
    differences: ["shape f#1 result[1]", "shape result[1]"]
    reason: result[1].shape is (1, 1, 1) in eager but (1, 1, 1, 1) when compiled
  - case: attention-returns-its-log-sum
    target: tvm
    versions: ["0.27"]
    differences: ["shape f#1 result[1]", "shape result[1]"]
    reason: result[1].shape is (1, 1, 1) in eager but (1, 1, 1, 1) when compiled
  - case: attribute-comes-to-hide-getattr
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Nothing guards that an attribute which __getattr__ supplied is still absent.
  - case: attribute-comes-to-hide-getattr
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [text counters.steps, "text step#2 globals['counters'].steps", expect counters.steps == 2]
    reason: Nothing guards that an attribute which __getattr__ supplied is still absent.
  - case: attribute-deleted-from-tensor
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: Deleting a tensor's Python attribute raises while tracing.
  - case: attribute-deleted-from-tensor
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-gained]
    reason: Deleting a tensor's Python attribute raises while tracing.
  - case: attribute-set-on-inner-tensor-after-wrapping
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [state]
    reason: The rebuilt wrapper holds an inner tensor without the attribute.
  - case: attribute-set-on-inner-tensor-after-wrapping
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [name-lost out.payload.note, name-lost step#1 result.payload.note, expect out.payload.note == 7]
    reason: The rebuilt wrapper holds an inner tensor without the attribute.
  - case: attribute-set-through-operator-that-returns-self
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [state]
    reason: The tracer takes the result of an idle dropout for a new object.
  - case: attribute-set-through-operator-that-returns-self
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["name-lost label#1 args[0].unit", name-lost signal.unit, expect signal.unit == "volt"]
    reason: The tracer takes the result of an idle dropout for a new object.
  - case: attribute-update-after-tensor-hook-is-kept
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [value]
    reason: The update after register_hook is lost.
  - case: attribute-update-after-tensor-hook-is-kept
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [text block.scale, "text run#1 globals['block'].scale", expect block.scale == 14]
    reason: The update after register_hook is lost.
  - case: average-pool-gradient-of-a-short-last-window
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["elements f#1 args[0].grad", elements x.grad]
    reason: x.grad is [[[[0.125, 0.125], [0.125, 0.125]], [[0.125, 0.125], [0.125, 0.125]], [[0.25, 0.25], [0.25, 0.25]]]] in eager but [[[[0.125, 0.125], [0.125, 0.125]], [[0.125, 0.125], [0.125, 0.125]], [[0.125, 0.125], [0.125, 0.125]]]] when compiled; 4 of 12 elements differ, the first at [0, 2, 0, 0]
  - case: average-pool-heeds-its-divisor
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [[[[8.0]]]] in eager but [[[[1.0]]]] when compiled
  - case: average-pool-heeds-its-divisor
    target: openvino
    versions: ["2026.5"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from OpConversionFailure: -- Conversion is failed for: aten.avg_pool3d.default"
  - case: average-pool-heeds-its-divisor
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result]
    reason: result is [[[[8.0]]]] in eager but [[[[1.0]]]] when compiled
  - case: average-pool-heeds-its-divisor
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:15:10: error: failed to legalize operation 'torch.aten.avg_pool3d' that was explicitly marked illegal: %8 = \"torch.aten.avg_pool3d\"(%arg0, %5, %6, %7, %2, %1, %0) : (!torch.vtensor<[1,2,2,2],f32>, !torch.list<int>..."
  - case: average-pool-heeds-its-divisor
    target: executorch
    versions: ["1.6"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from RuntimeError: Failed to load method forward, error: 0x14: kernel 'aten::avg_pool3d.out' not found.; Missing operator: [0] aten::avg_pool3d.out; There are 1 instructions don't have corresponding operator registered. See logs for details"
  - case: backward-leaves-a-written-argument-alone
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements x]
    reason: x is [1.0, 5.0, 1.0, 1.0] in eager but [3.0, 7.0, 3.0, 3.0] when compiled; 4 of 4 elements differ, the first at [0]
  - case: backward-of-full-precision-island-is-full-precision
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["elements project#1 args[1].grad", elements weight.grad]
    reason: weight.grad[0, 0] is -4.1354423 in eager but -4.125 when compiled; 18 of 18 elements differ, the first at [0, 0]
    link: https://github.com/pytorch/pytorch/issues/179804
  - case: backward-of-full-precision-island-is-full-precision
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["elements project#1 args[1].grad", elements weight.grad]
    reason: weight.grad[0, 0] is -4.1354423 in eager but -4.125 when compiled; 18 of 18 elements differ, the first at [0, 0]
    link: https://github.com/pytorch/pytorch/issues/179804
  - case: backward-pre-hook-added-after-first-call
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: By default an empty table of module hooks is not guarded (skip_nnmodule_hook_guards).
    link: https://github.com/pytorch/pytorch/issues/117758
    intended: true
  - case: backward-pre-hook-added-after-first-call
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements point.grad, elements proj.bias.grad, elements proj.weight.grad, "elements score#2 args[0].grad", "elements score#2 globals['proj'].bias.grad", "elements score#2 globals['proj'].weight.grad", "expect point.grad.tolist() == [-30, -30]"]
    reason: By default an empty table of module hooks is not guarded (skip_nnmodule_hook_guards).
    link: https://github.com/pytorch/pytorch/issues/117758
    intended: true
  - case: bad-dimension-raises-index-error
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: An operator's error found while tracing is raised as TorchRuntimeError.
    link: https://github.com/pytorch/pytorch/issues/184340
  - case: bad-index-in-data-is-caught-in-call
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: An error that depends on tensor data is raised by the graph, outside the program's try block.
  - case: bad-index-in-data-is-caught-in-call
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-gained]
    reason: An error that depends on tensor data is raised by the graph, outside the program's try block.
  - case: batch-norm-in-inference-saves-no-statistics
    target: onnxruntime
    versions: ["1.32"]
    differences: ["shape f#1 result[1]", "shape f#1 result[2]", "shape result[1]", "shape result[2]"]
    reason: result[1].shape is (0,) in eager but (1,) when compiled
  - case: batch-norm-in-inference-saves-no-statistics
    target: openvino
    versions: ["2026.5"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from OpConversionFailure: -- Conversion is failed for: <built-in function getitem>, SequenceMark"
  - case: batch-norm-in-inference-saves-no-statistics
    target: tvm
    versions: ["0.27"]
    differences: ["shape f#1 result[1]", "shape f#1 result[2]", "shape result[1]", "shape result[2]"]
    reason: result[1].shape is (0,) in eager but (1,) when compiled
  - case: batch-norm-in-inference-saves-no-statistics
    target: executorch
    versions: ["1.6"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from SpecViolationError: Operator torch._ops.aten._native_batch_norm_legit_functional.default is not in Core ATen opset (https://pytorch.org/docs/stable/torch.compiler_ir.html#core-aten-ir).\""
  - case: batch-norm-in-training-centres-its-batch
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [[[[0.0], [0.0]], [[0.0], [0.0]]]] in eager but [[[[0.999995], [0.999995]], [[0.999995], [0.999995]]]] when compiled; 4 of 4 elements differ, the first at [0, 0, 0, 0]
  - case: batch-norm-in-training-centres-its-batch
    target: executorch
    versions: ["1.6"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from SpecViolationError: Operator torch._ops.aten._native_batch_norm_legit_functional.default is not in Core ATen opset (https://pytorch.org/docs/stable/torch.compiler_ir.html#core-aten-ir).\""
  - case: batch-norm-of-a-transposed-batch-is-contiguous
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (2, 1) in eager but (1, 2) when compiled
  - case: bernoulli-rejects-a-probability-above-one
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [error-lost f#1, class result]
    reason: "call 1 of f raises RuntimeError in eager but runs when compiled: Expected p_in >= 0 && p_in <= 1 to be true, but got false.  (Could this error message be improved?  If so, please report an enhancement request to PyTorch.)"
  - case: booleans-and-an-integer-give-integers
    target: tvm
    versions: ["0.27"]
    differences: [dtype f#1 result, dtype result]
    reason: result.dtype is torch.int64 in eager but torch.bool when compiled
  - case: bounded-deque-drops-oldest
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: The deque's maximum length is ignored while tracing.
    link: https://github.com/pytorch/pytorch/pull/138194
  - case: bounded-deque-drops-oldest
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [elements out, elements smooth#1 result, "expect out.tolist() == [11, 11]"]
    reason: The deque's maximum length is ignored while tracing.
    link: https://github.com/pytorch/pytorch/pull/138194
  - case: branch-on-grad-fn
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Code compiled for a leaf is reused for a tensor with a history.
    link: https://github.com/pytorch/pytorch/pull/126960
  - case: branch-on-grad-fn
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements from_derived, elements pick#2 result, expect from_derived.sum().item() == 33]
    reason: Code compiled for a leaf is reused for a tensor with a history.
    link: https://github.com/pytorch/pytorch/pull/126960
  - case: call-method-replaced-on-class-inside-call
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [value]
    reason: Tracing goes on with the old __call__.
  - case: call-method-replaced-on-class-inside-call
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements out, elements update#1 result, "identity-lost update#1 args[0]", "expect out.tolist() == [1, 1]"]
    reason: Tracing goes on with the old __call__.
  - case: cat-with-an-empty-tensor-is-contiguous
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride cache, stride extend#1 result]
    reason: cache.stride() is (24, 12, 4, 1) in eager but (24, 4, 8, 1) when compiled
  - case: chained-scans-have-the-gradient-of-a-loop
    target: torch:inductor
    versions: ["2.13"]
    differences: [elements late.grad, "elements twice#1 args[2].grad"]
    reason: late.grad is [1.5749029, -0.44996414] in eager but [1.5928622, 0.23419645] when compiled; 2 of 2 elements differ, the first at [0]
    link: https://github.com/pytorch/pytorch/issues/153679
  - case: channel-shuffle-keeps-channels-last
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (12, 1, 6, 2) in eager but (12, 6, 3, 1) when compiled
  - case: chunk-of-argument-that-gained-history-is-a-view
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [alias]
    reason: The chunk is cut from a copy of the written argument.
  - case: chunk-of-argument-that-gained-history-is-a-view
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [alias-lost out, "alias-lost step#1 args[0]", expect out._base is table]
    reason: The chunk is cut from a copy of the written argument.
  - case: clamp-keeps-nan
    target: iree
    versions: ["3.14"]
    differences: [elements f#1 result, elements result]
    reason: result is [nan] in eager but [-1.0] when compiled
  - case: clamp-keeps-nan
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [nan] in eager but [-1.0] when compiled
  - case: clamp-keeps-nan
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result]
    reason: result is [nan] in eager but [1.0] when compiled
  - case: class-attribute-assigned-in-call
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: An instance does not see the new value of a class attribute.
  - case: class-attribute-assigned-in-call
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements advance#1 result, elements advance#2 result, elements first, elements second, "expect second.tolist() == [10, 10] and Schedule.step == 10"]
    reason: An instance does not see the new value of a class attribute.
  - case: class-attribute-changed-between-calls
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: A changed class attribute goes unnoticed.
    link: https://github.com/pytorch/pytorch/issues/176851
  - case: class-level-list-is-appended-to
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [state]
    reason: An append to a class attribute's list is lost.
    link: https://github.com/pytorch/pytorch/issues/169253
  - case: clone-after-a-custom-write-is-a-copy
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["identity-gained f#1 args[0]", identity-gained result]
    reason: result is a separate object from x in eager but the same object as x when compiled
  - case: comparison-in-place-keeps-the-dtype
    target: openvino
    versions: ["2026.5"]
    differences: [dtype f#1 result, dtype result]
    reason: result.dtype is torch.float32 in eager but torch.bool when compiled
  - case: complex-polar-loses-conjugate
    target: torch:inductor
    versions: ["2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is [[complex(1.6808131, 0.0), complex(0.28697398, -1.5305278)], [complex(0.28697398, 1.5305278), complex(3.5461435, 0.0)]] in eager but [[complex(1.6808131, 0.0), complex(0.28697398, 5.9604645e-08)], [complex(0.28697398, 5.9604645e-08), complex(3.5461435, -3.7252903e-09)]] when compiled; 2 of 4 elements differ, the first at [0, 1]
  - case: complex-polar-loses-conjugate
    target: torch:aot_eager
    versions: ["2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is [[complex(1.6808131, 0.0), complex(0.28697398, -1.5305278)], [complex(0.28697398, 1.5305278), complex(3.5461435, 0.0)]] in eager but [[complex(1.6808131, 0.0), complex(0.28697398, 5.9604645e-08)], [complex(0.28697398, 5.9604645e-08), complex(3.5461435, -3.7252903e-09)]] when compiled; 2 of 4 elements differ, the first at [0, 1]
  - case: complex-pseudo-inverse-keeps-its-conjugate
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is [[complex(0.10000001, 0.2)], [complex(0.10000001, 0.2)]] in eager but [[complex(0.10000001, -0.2)], [complex(0.10000001, -0.2)]] when compiled; 2 of 2 elements differ, the first at [0, 0]
  - case: complex-pseudo-inverse-keeps-its-conjugate
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is [[complex(0.10000001, 0.2)], [complex(0.10000001, 0.2)]] in eager but [[complex(0.10000001, -0.2)], [complex(0.10000001, -0.2)]] when compiled; 2 of 2 elements differ, the first at [0, 0]
  - case: copysign-of-integers-changes-layout
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (1, 2, 4) in eager but (6, 3, 1) when compiled
  - case: crash-empty-complex-matrix-sqrth
    target: torch:inductor
    versions: ["2.16"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises BackendCompilerFailed when compiled, from RuntimeError: self.stride(0) must be divisible by 2 to view Float as ComplexFloat (different element sizes), but got 1"
  - case: crash-maximum-of-absolute-bytes
    target: torch:inductor
    versions: ["2.16", "2.13"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises InductorError when compiled, from CppCompileError: C++ compile error"
  - case: crash-view-copy-of-transposed-with-out
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises TorchRuntimeError when compiled: RuntimeError when making fake tensor call: ValueError('Cannot view a tensor with shape torch.Size([3, 2]) and strides (1, 3) as a tensor with shape (6,)!')"
  - case: crash-view-copy-of-transposed-with-out
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises TorchRuntimeError when compiled: RuntimeError when making fake tensor call: ValueError('Cannot view a tensor with shape torch.Size([3, 2]) and strides (1, 3) as a tensor with shape (6,)!')"
  - case: cross-entropy-rejects-a-target-above-one
    target: torch:inductor
    versions: ["2.13"]
    differences: [error-lost loss#1, class outcome]
    reason: "call 1 of loss raises RuntimeError in eager but runs when compiled: all elements of target should be between 0 and 1"
    link: https://github.com/pytorch/pytorch/issues/193757
  - case: cross-entropy-smooths-its-labels
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is 7.400336 in eager but 8.000336 when compiled
  - case: cross-entropy-smooths-its-labels
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:6:26: error: failed to legalize operation 'torch.constant.float': %0 = \"torch.constant.float\"() <{value = 1.500000e-01 : f64}> : () -> !torch.float loc(\"<stdin>\":6:26)"
  - case: cross-product-is-contiguous
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (12, 6, 3, 1) in eager but (12, 1, 6, 2) when compiled
  - case: custom-backward-runs-under-a-returned-view
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: The result is rebuilt as a plain view of the input, without the Function's backward.
  - case: custom-backward-runs-under-a-returned-view
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["elements step#1 args[0].grad", elements x.grad, "expect x.grad.tolist() == [-1, -1]"]
    reason: The result is rebuilt as a plain view of the input, without the Function's backward.
  - case: custom-backward-runs-when-its-input-is-returned-too
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: The result is taken for its input, and the Function's backward is skipped.
  - case: custom-backward-runs-when-its-input-is-returned-too
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["elements step#1 args[0].grad", elements x.grad, "expect x.grad.tolist() == [-2, -2]"]
    reason: The result is taken for its input, and the Function's backward is skipped.
  - case: custom-batching-rule-is-used
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [elements centre_all#1 result, elements centred]
    reason: centred is [[-2.0, -2.0], [0.0, 0.0], [2.0, 2.0]] in eager but [[0.0, 1.0], [2.0, 3.0], [4.0, 5.0]] when compiled; 6 of 6 elements differ, the first at [0, 0]
    link: https://github.com/pytorch/pytorch/pull/186330
  - case: custom-batching-rule-is-used
    target: torch:inductor
    versions: ["2.13"]
    differences: [elements centre_all#1 result, elements centred]
    reason: centred is [[-2.0, -2.0], [0.0, 0.0], [2.0, 2.0]] in eager but [[0.0, 1.0], [2.0, 3.0], [4.0, 5.0]] when compiled; 6 of 6 elements differ, the first at [0, 0]
    link: https://github.com/pytorch/pytorch/pull/186330
  - case: custom-forward-stores-an-untracked-tensor
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [autograd]
    reason: The stored tensor requires a gradient.
  - case: custom-forward-stores-an-untracked-tensor
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["requires-grad history[0]", "expect not history[0].requires_grad"]
    reason: The stored tensor requires a gradient.
  - case: custom-function-marks-argument-dirty
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: The dirty argument does not get the Function's backward.
  - case: custom-function-returns-view-of-written-argument
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [alias]
    reason: The result is a copy of the written argument.
  - case: custom-function-returns-view-of-written-argument
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [alias-lost out, "alias-lost step#1 args[0]", expect out._base is weight]
    reason: The result is a copy of the written argument.
  - case: custom-function-that-returns-its-input-gives-a-view
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [identity]
    reason: The input itself is returned.
  - case: custom-function-that-returns-its-input-gives-a-view
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["identity-gained apply#1 args[0]", identity-gained out, expect out is not source]
    reason: The input itself is returned.
  - case: custom-function-with-a-break-keeps-its-history
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [autograd]
    reason: The result comes back untracked.
  - case: custom-function-with-a-break-keeps-its-history
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [requires-grad out, requires-grad step#1 result, expect out.requires_grad]
    reason: The result comes back untracked.
  - case: data-assigned-from-written-argument-shares-its-memory
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [alias]
    reason: The two tensors end with separate storages.
  - case: data-assigned-from-written-argument-shares-its-memory
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [alias, state]
    reason: The two tensors end with separate storages.
  - case: data-assigned-from-written-argument-shares-its-memory
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements running, "alias-lost adopt#1 globals['running']", alias-lost weights, "expect running.tolist() == [7, 7]"]
    reason: The two tensors end with separate storages.
  - case: data-assignment-changes-dtype
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: Assigning .data is traced as set_, which cannot change the dtype.
    link: https://github.com/pytorch/pytorch/issues/152162
  - case: data-assignment-leaves-old-views-alone
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value, alias]
    reason: A view taken before an assignment to .data follows the new memory.
    link: https://github.com/pytorch/pytorch/issues/94773
  - case: data-assignment-leaves-old-views-alone
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [value, alias, state]
    reason: A view taken before an assignment to .data follows the new memory.
    link: https://github.com/pytorch/pytorch/issues/94773
  - case: data-assignment-leaves-old-views-alone
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements before, elements swap_in#1 result, "alias-lost swap_in#1 args[1]", alias-gained before, "alias-gained swap_in#1 args[0]", "expect before.tolist() == [0, 0, 0, 0]"]
    reason: A view taken before an assignment to .data follows the new memory.
    link: https://github.com/pytorch/pytorch/issues/94773
  - case: data-handover-then-release
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [state]
    reason: The compiler leaves an attribute of its own, fake_device, on the caller's tensor.
    link: https://github.com/pytorch/pytorch/issues/113030
  - case: deleted-attribute-comes-back-as-a-buffer
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [identity, state]
    reason: The old attribute stays.
  - case: deleted-attribute-comes-back-as-a-buffer
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [identity-gained block.scale, table block.scale, "table freeze#1 globals['block'].scale", expect block.scale is not old]
    reason: The old attribute stays.
  - case: detached-argument-gains-history-from-write
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [autograd]
    reason: The detached tensor comes back as a leaf.
  - case: detached-argument-gains-history-from-write
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [is-leaf fill#1 result, is-leaf out, expect out.requires_grad and not out.is_leaf]
    reason: The detached tensor comes back as a leaf.
  - case: detached-tensor-is-stored-written-and-returned
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [identity]
    reason: The stored tensor and the returned one come out as two objects.
  - case: detached-tensor-is-stored-written-and-returned
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [identity-lost state.total, "identity-lost step#1 globals['state'].total", expect out is state.total]
    reason: The stored tensor and the returned one come out as two objects.
  - case: detached-tensor-is-stored-written-and-returned
    target: torch:inductor
    versions: ["2.16"]
    differences: [identity-lost state.total, "identity-lost step#1 globals['state'].total", expect out is state.total]
    reason: state.total is the same object as out in eager but a separate object from out when compiled
  - case: detached-wrapper-on-device-has-its-own-shape
    target: torch
    device: lazy
    versions: ["2.13"]
    facets: [shape]
    reason: The detached wrapper holds the very inner tensors of the original.
  - case: deviation-of-tiny-values-is-not-zero
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements deviation, elements spread#1 result]
    reason: deviation is 7.0710677e-28 in eager but 0.0 when compiled
    link: https://github.com/pytorch/pytorch/issues/197089
  - case: device-slice-keeps-its-offset-after-a-write
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["identity-lost bump#1 args[0]"]
    reason: after call 1 of bump, args[0] is the same object as result in eager but a separate object from result when compiled
  - case: device-view-outlives-freezing-its-base
    target: torch
    device: lazy
    versions: ["2.13"]
    facets: [autograd]
    reason: Reading the history of the earlier view raises.
  - case: diagonal-ignores-an-infinity-beside-it
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [1.0, 2.0] in eager but [nan, nan] when compiled; 2 of 2 elements differ, the first at [0]
  - case: diagonal-ignores-an-infinity-beside-it
    target: openvino
    versions: ["2026.5"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from OpConversionFailure: -- No conversion rule found for operations: aten.diagonal.default"
  - case: diagonal-scatter-result-survives-filling-its-input
    target: torch:inductor
    versions: ["2.13"]
    differences: [elements archive#1 result, elements archived, "identity-gained archive#1 args[0]", identity-gained archived]
    reason: archived is [[-1.0, 1.0, 2.0], [3.0, -1.0, 5.0], [6.0, 7.0, -1.0]] in eager but [[7.0, 7.0, 7.0], [7.0, 7.0, 7.0], [7.0, 7.0, 7.0]] when compiled; 8 of 9 elements differ, the first at [0, 0]
    link: https://github.com/pytorch/pytorch/issues/198094
  - case: dict-reordered-between-calls-stays-so
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [state]
    reason: The dict is written back in the order that it had at the first call.
  - case: dict-reordered-between-calls-stays-so
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["keys add#2 globals['totals']", keys totals, "expect list(totals) == [\"b\", \"a\"]"]
    reason: The dict is written back in the order that it had at the first call.
  - case: differentiable-input-and-list-item-both-written
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: The two inputs' new values are written back to the wrong tensors.
  - case: differentiable-input-and-list-item-both-written
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [elements derived, "elements process#1 args[0]", "expect derived.tolist() == [[5] * 3] * 2"]
    reason: The two inputs' new values are written back to the wrong tensors.
  - case: disjoint-inputs-after-overlapping-call
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: Code compiled for one overlap of mutated arguments is reused for another.
    link: https://github.com/pytorch/pytorch/issues/139789
  - case: disjoint-inputs-after-overlapping-call
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-gained]
    reason: Code compiled for one overlap of mutated arguments is reused for another.
    link: https://github.com/pytorch/pytorch/issues/139789
  - case: distance-of-a-fractional-order
    target: onnxruntime
    versions: ["1.32"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from DispatchError: No ONNX function found for <OpOverload(op='aten._cdist_forward', overload='default')>. Failure message: No decompositions registered for the real-valued input"
  - case: distance-of-a-fractional-order
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [[1.0]] in eager but [[nan]] when compiled
  - case: distance-of-a-fractional-order
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from AssertionError: Unsupported function types ['_cdist_forward.default']"
  - case: distance-of-a-fractional-order
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:5:10: error: failed to legalize operation 'torch.operator' that was explicitly marked illegal: %2 = \"torch.operator\"(%arg0, %arg1, %0, %1) <{name = \"torch.aten.cdist\"}> : (!torch.vtensor<[1,1],f32>, !torch.vtensor..."
  - case: dropout-gradient-takes-the-layout-of-eager
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (2, 4, 4, 1) in eager but (4, 2, 2, 1) when compiled
  - case: dropout-of-everything-gives-zeros
    target: onnxruntime
    versions: ["1.32"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises CompilerError when compiled, from Fail: [ONNXRuntimeError] : 1 : FAIL : Non-zero status code returned while running Dropout node. Name:'node_native_dropout__1' Status Message: /onnxruntime_src/onnxruntime/core/providers/cpu/nn/dropout_op.h:42 float onnxruntime::{anonymous}:..."
  - case: dropout-of-everything-gives-zeros
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [0.0, 0.0] in eager but [1.0, 1.0] when compiled; 2 of 2 elements differ, the first at [0]
  - case: dropout-of-everything-gives-zeros
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result]
    reason: result is [0.0, 0.0] in eager but [1.0, 1.0] when compiled; 2 of 2 elements differ, the first at [0]
  - case: dropout-of-everything-gives-zeros
    target: iree
    versions: ["3.14"]
    differences: [elements f#1 result, elements result]
    reason: result is [0.0, 0.0] in eager but [nan, nan] when compiled; 2 of 2 elements differ, the first at [0]
  - case: dropout-of-nothing-returns-its-input
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["identity-lost f#1 args[0]", identity-lost result, "is-leaf f#1 result[0]", is-leaf result]
    reason: result is the same object as x in eager but a separate object from x when compiled
  - case: dropout-of-nothing-returns-its-input
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["identity-lost f#1 args[0]", identity-lost result, "is-leaf f#1 result[0]", is-leaf result]
    reason: result is the same object as x in eager but a separate object from x when compiled
  - case: dtensor-gradient-is-placed-as-in-eager
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [shape, placement]
    reason: The incoming gradient is resharded to the placement of the result before the compiled backward runs.
  - case: dtensor-gradient-is-placed-as-in-eager
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [shape bias.grad._local_tensor, "shape shift#1 globals['bias'].grad._local_tensor", placement bias.grad, "expect bias.grad.placements == (Replicate(),)"]
    reason: The incoming gradient is resharded to the placement of the result before the compiled backward runs.
  - case: dtensor-sliced-with-dynamic-size
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: Slicing a DTensor of symbolic size raises while tracing.
    link: https://github.com/pytorch/pytorch/issues/152954
  - case: dtype-view-written-in-place-is-itself
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [identity]
    reason: The view and the result of writing it come out as two objects.
  - case: dtype-view-written-in-place-is-itself
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["identity-lost history[0]", "identity-lost update#1 globals['history'][0]", "expect history[0] is result"]
    reason: The view and the result of writing it come out as two objects.
  - case: each-read-of-data-is-a-new-tensor
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [identity]
    reason: Both reads come out as one object.
  - case: each-read-of-data-is-a-new-tensor
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [identity-gained second, "identity-gained twice#1 result[1]", expect first is not second]
    reason: Both reads come out as one object.
  - case: effects-before-failing-operator-are-kept
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value, state]
    reason: Writes and appends are applied after the graph, so they are lost when it raises.
  - case: effects-before-failing-operator-are-kept
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements count, "elements fetch#1 args[1]", "length fetch#1 args[0]", length trail, "expect trail == [\"fetch\"] and count.tolist() == [1]"]
    reason: Writes and appends are applied after the graph, so they are lost when it raises.
  - case: empty-with-out-takes-requested-shape
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [shape]
    reason: torch.empty does not resize its out= tensor under dynamic shapes.
    link: https://github.com/pytorch/pytorch/pull/182349
  - case: empty-with-out-takes-requested-shape
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-gained]
    reason: torch.empty does not resize its out= tensor under dynamic shapes.
    link: https://github.com/pytorch/pytorch/pull/182349
  - case: exp-keeps-nan
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [nan] in eager but [inf] when compiled
  - case: exp-keeps-nan
    target: executorch
    versions: ["1.6"]
    differences: [elements f#1 result, elements result]
    reason: result is [nan] in eager but [0.0] when compiled
  - case: expanded-row-of-alias-of-written-state
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value, stride]
    reason: The expanded result has stride 0 in both dimensions.
  - case: expanded-row-of-alias-of-written-state
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements out, elements tile#1 result, stride out, stride tile#1 result, "expect out.tolist() == [[2, 3], [2, 3]]"]
    reason: The expanded result has stride 0 in both dimensions.
  - case: expm1-of-a-small-number
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [1.0] in eager but [0.0] when compiled
  - case: expm1-of-a-small-number
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [1.0] in eager but [0.0] when compiled
  - case: expm1-of-a-small-number
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result]
    reason: result is [1.0] in eager but [0.0] when compiled
  - case: fft-of-any-length-keeps-its-digits
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result[1] is 0.014082472 in eager but 0.014276783 when compiled; 490 of 501 elements differ, the first at [1]
  - case: fft-of-any-length-keeps-its-digits
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from AssertionError: Unsupported function types ['_fft_r2c.default']"
  - case: fft-of-any-length-keeps-its-digits
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises CompilerError when compiled, from CompilerToolError: <stdin>:7:10: error: 'math.absf' op operand #0 must be floating-point-like, but got 'complex<f32>'"
  - case: fft-of-any-length-keeps-its-digits
    target: executorch
    versions: ["1.6"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from SpecViolationError: These operators are taking Tensor inputs with mismatched dtypes"
  - case: fill-of-a-view-argument-reaches-its-base
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements table, alias-gained gain.grad]
    reason: table is [[1.0, 1.0, 1.0], [1.0, 1.0, 1.0], [-2.0, -2.0, -2.0], [1.0, 1.0, 1.0]] in eager but [[1.0, 1.0, 1.0], [1.0, 1.0, 1.0], [1.0, 1.0, 1.0], [1.0, 1.0, 1.0]] when compiled; 3 of 12 elements differ, the first at [2, 0]
  - case: first-power-of-minus-infinity
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [-inf] in eager but [-3.4028234663852886e+38] when compiled
  - case: first-power-of-minus-infinity
    target: iree
    versions: ["3.14"]
    differences: [elements f#1 result, elements result]
    reason: result is [-inf] in eager but [nan] when compiled
  - case: float-added-in-place-to-int-is-caught
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: An operator's error found while tracing skips the program's handler.
    link: https://github.com/pytorch/pytorch/pull/184990
  - case: float-added-in-place-to-int-is-caught
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-gained]
    reason: An operator's error found while tracing skips the program's handler.
    link: https://github.com/pytorch/pytorch/pull/184990
  - case: float64-beyond-float32
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [2e+100] in eager but [3.4028234663852886e+38] when compiled
  - case: float64-radians-to-degrees
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [57.29577951308232] in eager but [57.295780181884766] when compiled
  - case: float64-radians-to-degrees
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [57.29577951308232] in eager but [57.2957763671875] when compiled
  - case: float64-radians-to-degrees
    target: iree
    versions: ["3.14"]
    differences: [elements f#1 result, elements result]
    reason: result is [57.29577951308232] in eager but [57.295827908797776] when compiled
  - case: float64-radians-to-degrees
    target: executorch
    versions: ["1.6"]
    differences: [elements f#1 result, elements result]
    reason: result is [57.29577951308232] in eager but [57.295780181884766] when compiled
  - case: floor-division-by-infinity
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [-1.0] in eager but [-0.0] when compiled
  - case: floor-division-by-infinity
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [-1.0] in eager but [-0.0] when compiled
  - case: floor-division-by-infinity
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result]
    reason: result is [-1.0] in eager but [-0.0] when compiled
  - case: floor-division-by-infinity
    target: iree
    versions: ["3.14"]
    differences: [elements f#1 result, elements result]
    reason: result is [-1.0] in eager but [-0.0] when compiled
  - case: floor-division-by-infinity
    target: torch:inductor
    versions: ["2.13"]
    differences: [elements f#1 result, elements result]
    reason: result is [-1.0] in eager but [-0.0] when compiled
  - case: floor-division-keeps-a-transposed-layout
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (1, 3) in eager but (2, 1) when compiled
  - case: fmin-takes-the-layout-of-its-first-operand
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (2, 1) in eager but (1, 2) when compiled
  - case: forward-hook-added-after-first-call
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value, state]
    reason: By default an empty table of module hooks is not guarded (skip_nnmodule_hook_guards).
    link: https://github.com/pytorch/pytorch/issues/117758
    intended: true
  - case: forward-hook-added-after-first-call
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements Sequential#2 result, elements after, length widths, expect after.abs().sum().item() == 0, "expect widths == [2]"]
    reason: By default an empty table of module hooks is not guarded (skip_nnmodule_hook_guards).
    link: https://github.com/pytorch/pytorch/issues/117758
    intended: true
  - case: forward-replaced-on-class-between-calls
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value, identity]
    reason: A module class's forward is not guarded.
  - case: forward-replaced-on-class-between-calls
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [elements second, elements step#2 result, identity-lost block.level, identity-lost second, "identity-lost step#2 globals['block'].level", "expect second.tolist() == [1, 1]"]
    reason: A module class's forward is not guarded.
  - case: fractional-max-pool-3d-takes-the-same-windows
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result[0, 1, 0, 0] is 112.0 in eager but 77.0 when compiled; 30 of 60 elements differ, the first at [0, 1, 0, 0]
  - case: getattr-finds-class-attribute-of-new-subclass
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: The default is returned.
  - case: getattr-finds-class-attribute-of-new-subclass
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [text level, text level_of#1 result, expect level == 3]
    reason: The default is returned.
  - case: global-comes-to-hide-a-builtin
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: A new global that hides a builtin goes unnoticed.
  - case: global-comes-to-hide-a-builtin
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements scale#2 result, elements second, "expect second.tolist() == [50, 50]"]
    reason: A new global that hides a builtin goes unnoticed.
  - case: global-pre-hook-fires-once-per-module
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Global module hooks fire for the compiled wrapper too.
    link: https://github.com/pytorch/pytorch/issues/149502
    intended: true
  - case: global-pre-hook-fires-once-per-module
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements out, "expect out.tolist() == [3, 3, 3]"]
    reason: Global module hooks fire for the compiled wrapper too.
    link: https://github.com/pytorch/pytorch/issues/149502
    intended: true
  - case: gradient-hook-reads-its-closure-late
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [value]
    reason: A hook on an intermediate uses the Python values that held when it was traced.
  - case: gradient-hook-reads-its-closure-late
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["elements loss_of#1 args[0].grad", elements w.grad, "expect w.grad.tolist() == [16, 16]"]
    reason: A hook on an intermediate uses the Python values that held when it was traced.
  - case: gradient-ignores-later-write-to-wrapper
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Backward computes the intermediate again, from the written wrapper.
  - case: gradient-ignores-later-write-to-wrapper
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements gain.grad.payload, "elements step#1 globals['gain'].grad.payload", "expect gain.grad.payload.tolist() == [2, 2]"]
    reason: Backward computes the intermediate again, from the written wrapper.
  - case: gradient-of-a-channels-last-volume-is-contiguous
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["stride f#1 result[0]", "stride f#1 result[2]", "stride f#1 result[3]", "stride f#1 result[4]", "stride result[0]", "stride result[2]", "stride result[3]", "stride result[4]"]
    reason: result[0].stride() is (16, 8, 4, 2, 1) in eager but (16, 1, 8, 4, 2) when compiled
  - case: gradient-of-a-gradient
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: AOTAutograd declines double backward.
    link: https://github.com/pytorch/pytorch/pull/92348
    intended: true
  - case: gradient-of-a-gradient
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-gained]
    reason: AOTAutograd declines double backward.
    link: https://github.com/pytorch/pytorch/pull/92348
    intended: true
  - case: gradient-of-one-output-by-another
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [type]
    reason: A compiled region is one autograd node, so no gradient flows from one of its results into another.
    link: https://github.com/pytorch/pytorch/issues/132929
    intended: true
  - case: gradient-of-one-output-by-another
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [class sensitivity, "expect sensitivity is not None and sensitivity.tolist() == [9, 9]"]
    reason: A compiled region is one autograd node, so no gradient flows from one of its results into another.
    link: https://github.com/pytorch/pytorch/issues/132929
    intended: true
  - case: gradient-of-unevenly-resharded-dtensor-is-dense
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [shape, placement]
    reason: The gradient has another placement.
  - case: gradient-of-unevenly-resharded-dtensor-is-dense
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [stride]
    reason: The local tensor keeps the stride of the padded shard.
  - case: gradient-of-unevenly-resharded-dtensor-is-dense
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [stride weight.grad._local_tensor, "expect weight.grad.to_local().stride() == (3, 1)"]
    reason: The local tensor keeps the stride of the padded shard.
  - case: gradient-uses-state-as-written-once
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: The gradient is computed from state to which the write was applied twice.
  - case: gradient-uses-state-as-written-once
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements scaler.weight.grad, "elements step#1 globals['scaler'].weight.grad", "expect scaler.weight.grad.tolist() == [0, 2]"]
    reason: The gradient is computed from state to which the write was applied twice.
  - case: gradients-of-a-view-and-a-summand-are-separate
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [alias]
    reason: Both gradients share one storage.
  - case: gradients-of-a-view-and-a-summand-are-separate
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements b.grad, alias-gained b.grad, "expect b.grad.tolist() == [1, 1, 1, 1]"]
    reason: Both gradients share one storage.
  - case: gradients-of-two-sums-add-up-on-device
    target: torch
    device: lazy
    versions: ["2.13"]
    facets: [value]
    reason: The second gradient is added once for each element.
  - case: grid-sample-has-the-shape-of-its-grid
    target: tvm
    versions: ["0.27"]
    differences: [shape f#1 result, shape result]
    reason: result.shape is (1, 1, 1, 1) in eager but (1, 1, 1, 2) when compiled
  - case: grid-sample-swallows-nan
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is [[[[nan]]]] in eager but [[[[0.0]]]] when compiled
  - case: group-norm-keeps-float32-statistics
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["dtype f#1 result[1]", "dtype f#1 result[2]", "dtype result[1]", "dtype result[2]"]
    reason: result[1].dtype is torch.float32 in eager but torch.bfloat16 when compiled
  - case: group-norm-of-a-convolution-under-autocast
    target: onnxruntime
    versions: ["1.32"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from InvalidGraph: [ONNXRuntimeError] : 10 : INVALID_GRAPH : This is an invalid model. Type Error: Type 'tensor(bfloat16)' of input parameter (_to_copy_2) of operator (Conv) in node (node_conv2d) is invalid."
  - case: group-norm-of-a-convolution-under-autocast
    target: openvino
    versions: ["2026.5"]
    differences: [shape f#1 result, shape result]
    reason: result.shape is (1, 2, 2, 1) in eager but (2, 2, 2, 2) when compiled
  - case: group-norm-of-a-convolution-under-autocast
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises CompilerError when compiled, from TypeError: Binary operators must have the same datatype for both operands.  However, R.add(lv3, lv4) uses datatype T.float32 on the LHS (Type of R.Tensor((1, 2, 2, 1), dtype=\"float32\")), and datatype T.bfloat16 on the RHS (Type of R.Tensor(..."
  - case: group-norm-of-a-convolution-under-autocast
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises CompilerError when compiled, from CompilerToolError: <stdin>:27:11: error: 'tensor.cast' op operand type 'tensor<2xf32>' and result type 'tensor<2xbf16>' are cast incompatible"
  - case: group-norm-of-a-convolution-under-autocast
    target: executorch
    versions: ["1.6"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises CompilerError when compiled, from RuntimeError: method->execute() failed with error 0x12: Check failed (a.scalar_type() == b.scalar_type()): Tensors do not match: dtype={BFloat16, Float}; Check failed (tensors_have_same_dtype(in, weight.value())): ; Check failed (check_grou..."
  - case: half-asinh-of-a-negative-number
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises CompilerError when compiled, from InternalError: unknown intrinsic ir.Op(span=None, ty=ir.Type(span=None), name=\"tirx.asinh\", description=\"\", arguments=(), attrs_type_key=\"\", num_inputs=1, support_level=10)"
  - case: half-asinh-of-a-negative-number
    target: iree
    versions: ["3.14"]
    differences: [elements f#1 result, elements result]
    reason: result is [-1.7666016, -3.6894531] in eager but [-1.7724609, -3.4648438] when compiled; 2 of 2 elements differ, the first at [0]
  - case: half-batch-norm-gives-halves
    target: tvm
    versions: ["0.27"]
    differences: [dtype f#1 result, dtype result]
    reason: result.dtype is torch.float16 in eager but torch.float32 when compiled
  - case: half-fmod-rounds-its-scalar-first
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is [0.0, 0.0] in eager but [0.69921875, 0.69921875] when compiled; 2 of 2 elements differ, the first at [0]
  - case: half-remainder-rounds-its-scalar-first
    target: torch:inductor
    versions: ["2.13"]
    differences: [elements phase#1 result, elements phases]
    reason: phases is [0.0, 0.0] in eager but [0.69921875, 0.69921875] when compiled; 2 of 2 elements differ, the first at [0]
    link: https://github.com/pytorch/pytorch/issues/186875
  - case: hardtanh-of-bytes-keeps-zero
    target: torch:inductor
    versions: ["2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is [0] in eager but [1] when compiled
  - case: hardtanh-stops-the-gradient-of-nan
    target: torch:inductor
    versions: ["2.16"]
    differences: ["elements f#1 args[0].grad", elements x.grad]
    reason: x.grad is [0.0] in eager but [0.01] when compiled
  - case: hook-from-the-call-runs-before-the-callers
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [value, stride]
    reason: The caller's hook sees the gradient before the call's hook has replaced it.
  - case: hook-from-the-call-runs-before-the-callers
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["elements seen[0]", "stride seen[0]", "expect seen[0].tolist() == [10, 10]"]
    reason: The caller's hook sees the gradient before the call's hook has replaced it.
  - case: hook-on-a-returned-view-changes-its-gradient
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["elements f#1 args[0].grad", elements x.grad]
    reason: x.grad is [[2.0]] in eager but [[1.0]] when compiled
  - case: hook-on-a-returned-view-changes-its-gradient
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["elements f#1 args[0].grad", elements x.grad]
    reason: x.grad is [[2.0]] in eager but [[1.0]] when compiled
  - case: hook-on-linear-result-is-dropped-by-a-write
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: The result is not a view, so its hook outlives the write.
  - case: hook-on-linear-result-is-dropped-by-a-write
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [elements bias.grad]
    reason: The result is not a view, so its hook outlives the write.
  - case: hook-on-output-sees-inner-and-outer-uses
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: A compiled region is one autograd node, so no gradient flows from one of its results into another.
    link: https://github.com/pytorch/pytorch/issues/132929
    intended: true
  - case: hook-on-output-sees-inner-and-outer-uses
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["number seen[0][0]", "number seen[0][1]", "expect seen == [[6, 6]]"]
    reason: A compiled region is one autograd node, so no gradient flows from one of its results into another.
    link: https://github.com/pytorch/pytorch/issues/132929
    intended: true
  - case: hook-on-unused-intermediate-stays-silent
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [state]
    reason: The compiled backward hands the unused intermediate a gradient.
  - case: hook-on-unused-intermediate-stays-silent
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [length seen, "expect seen == []"]
    reason: The compiled backward hands the unused intermediate a gradient.
  - case: hook-on-view-before-its-base-is-written
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [crash]
    reason: The process dies of a segmentation fault.
  - case: hook-on-view-before-its-base-is-written
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [death]
    reason: The process dies of a segmentation fault.
  - case: hook-put-before-a-write-sees-the-old-tensors-gradient
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: The hook runs on the gradient of the written values.
  - case: hook-put-before-a-write-sees-the-old-tensors-gradient
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements source.grad, "expect source.grad.tolist() == [9, 9]"]
    reason: The hook runs on the gradient of the written values.
  - case: hook-put-on-idle-move-reaches-the-parameter
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [state]
    reason: The hook never reaches the Parameter.
  - case: hook-put-on-idle-move-reaches-the-parameter
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements weight.grad, "hook-count watch#1 globals['weight']._backward_hooks", hook-count weight._backward_hooks, "expect weight.grad.tolist() == [3, 3]"]
    reason: The hook never reaches the Parameter.
  - case: hook-sees-gradient-in-eagers-layout
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [stride]
    reason: The incoming gradient is given the strides of the result before the compiled backward runs.
  - case: hook-sees-gradient-in-eagers-layout
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["stride seen[0]", "expect seen[0].is_contiguous()"]
    reason: The incoming gradient is given the strides of the result before the compiled backward runs.
  - case: hooks-swap-parameter-and-restore-it
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: Dynamo cannot trace the hooks in one graph.
    link: https://github.com/pytorch/pytorch/issues/159958
  - case: hooks-swap-parameter-and-restore-it
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [state]
    reason: A parameter that is deleted and assigned again in one call is missing afterwards.
    link: https://github.com/pytorch/pytorch/issues/159958
  - case: hooks-swap-parameter-and-restore-it
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["name-lost Sequential#1 module[0].bias", "name-lost Sequential#1 module[0].bias.grad", "name-lost net[0].bias", "expect getattr(net[0], \"bias\", None) is bias"]
    reason: A parameter that is deleted and assigned again in one call is missing afterwards.
    link: https://github.com/pytorch/pytorch/issues/159958
  - case: huber-loss-has-the-dtype-of-its-input
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [dtype f#1 result, dtype result]
    reason: result.dtype is torch.bfloat16 in eager but torch.float32 when compiled
  - case: identity-of-two-arguments-changes
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Code compiled for two objects is reused when both arguments are one object.
    link: https://github.com/pytorch/pytorch/issues/196173
  - case: identity-of-two-arguments-changes
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements kept, elements transfer#2 result, text one.moves, "text transfer#2 args[0].moves", "expect kept.tolist() == [0, 0]", expect one.moves == 0]
    reason: Code compiled for two objects is reused when both arguments are one object.
    link: https://github.com/pytorch/pytorch/issues/196173
  - case: idle-cast-of-indices-is-the-same-object
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["identity-lost f#1 result[1]", "identity-lost result[1]"]
    reason: result[1] is the same object as result[0] in eager but a separate object from result[0] when compiled
  - case: imaginary-part-of-conjugate-argument-is-negated
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements amplify#1 result, elements louder]
    reason: louder is [-10.0, 6.0] in eager but [10.0, -6.0] when compiled; 2 of 2 elements differ, the first at [0]
    link: https://github.com/pytorch/pytorch/pull/197856
  - case: impossible-view-is-refused
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: An operator's error found while tracing is raised as TorchRuntimeError.
  - case: impossible-view-is-refused
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-class]
    reason: An operator's error found while tracing is raised as TorchRuntimeError.
  - case: independent-results-go-backward-separately
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error, autograd]
    reason: Backward also runs for unused results, with zeros as their gradient.
    link: https://github.com/pytorch/pytorch/issues/131794
  - case: independent-results-go-backward-separately
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-gained, grad-gained b.grad]
    reason: Backward also runs for unused results, with zeros as their gradient.
    link: https://github.com/pytorch/pytorch/issues/131794
  - case: index-add-keeps-a-transposed-layout
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [stride]
    reason: The written result comes back contiguous.
  - case: index-add-keeps-a-transposed-layout
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [stride out, stride step#1 result, "expect out.stride() == (1, 3)"]
    reason: The written result comes back contiguous.
  - case: index-add-rejects-a-source-of-another-rank
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [error-lost f#1, class result]
    reason: "call 1 of f raises RuntimeError in eager but runs when compiled: source tensor shape must match self tensor shape, excluding the specified dimension. Got self.shape = [2, 1] source.shape = [1]"
  - case: index-copy-rejects-a-negative-index
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [error-lost f#1, name-gained result]
    reason: "call 1 of f raises IndexError in eager but runs when compiled: index_copy_(): index -1 is out of bounds for dimension 0 with size 2"
  - case: index-reduce-in-place-loses-layout
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (1, 3) in eager but (3, 1) when compiled
  - case: index-reduce-in-place-loses-layout
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (1, 3) in eager but (3, 1) when compiled
  - case: inner-tensor-also-passed-alone
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: A write through another path to a wrapper's inner tensor is not seen by the wrapper.
    link: https://github.com/pytorch/pytorch/issues/114415
  - case: inner-tensor-also-passed-alone
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements bump_then_read#1 result.right, elements out.right, "expect out.right.tolist() == [12]"]
    reason: A write through another path to a wrapper's inner tensor is not seen by the wrapper.
    link: https://github.com/pytorch/pytorch/issues/114415
  - case: inner-tensor-keeps-its-subclass
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [error]
    reason: An operator on the wrapper fails to dispatch when its inner tensor is a subclass.
  - case: inner-tensor-keeps-its-subclass
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-gained]
    reason: An operator on the wrapper fails to dispatch when its inner tensor is a subclass.
  - case: inner-tensor-read-after-wrapper-is-written
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: The read gives the value from before the write.
  - case: inner-tensor-read-after-wrapper-is-written
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements bump#1 result, elements out, "expect out.tolist() == [6, 6]"]
    reason: The read gives the value from before the write.
  - case: inner-tensor-replaced-in-call
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Operators on a wrapper use its old inner tensor after that was replaced.
  - case: inner-tensor-replaced-in-call
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements out, elements rescale#1 result, "expect out.tolist() == [2, 4] and weight.scale.item() == 2"]
    reason: Operators on a wrapper use its old inner tensor after that was replaced.
  - case: inner-tensor-written-before-wrapper-is-read
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: A write through another path to a wrapper's inner tensor is not seen by the wrapper.
    link: https://github.com/pytorch/pytorch/issues/114415
  - case: inner-tensor-written-before-wrapper-is-read
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements out.left, elements skew#1 result.left, "expect out.left.tolist() == [12] and out.right.tolist() == [2]"]
    reason: A write through another path to a wrapper's inner tensor is not seen by the wrapper.
    link: https://github.com/pytorch/pytorch/issues/114415
  - case: input-marked-non-differentiable-comes-back-untracked
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [autograd]
    reason: The marked result still requires a gradient.
  - case: input-marked-non-differentiable-comes-back-untracked
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [requires-grad aside, "requires-grad step#1 result[1]", expect main.requires_grad and not aside.requires_grad]
    reason: The marked result still requires a gradient.
  - case: input-mutated-after-use-still-differentiates
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: Backward finds that a saved tensor was overwritten by the write to the argument.
    link: https://github.com/pytorch/pytorch/issues/185497
  - case: input-mutated-after-use-still-differentiates
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-gained]
    reason: Backward finds that a saved tensor was overwritten by the write to the argument.
    link: https://github.com/pytorch/pytorch/issues/185497
  - case: inputs-separate-after-sharing-memory
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [value]
    reason: A graph for aliased inputs is reused for separate ones.
  - case: inputs-separate-after-sharing-memory
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: A graph for aliased inputs is reused for separate ones.
  - case: inputs-separate-after-sharing-memory
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["elements bump#2 args[0]", "elements bump#2 args[1]", elements other, elements shared, "expect shared.tolist() == [4, 4] and other.tolist() == [2, 2]"]
    reason: A graph for aliased inputs is reused for separate ones.
  - case: inputs-share-memory-on-second-call
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements bump_then_read#2 result, elements together, "expect together.tolist() == [12, 12, 12]"]
    reason: A graph compiled for separate inputs is reused for inputs that share memory.
  - case: inputs-share-memory-on-second-call
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: A graph compiled for separate inputs is reused for inputs that share memory.
  - case: instance-attribute-comes-to-hide-method
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: An instance attribute that hides a method goes unnoticed.
  - case: instance-dict-entry-hides-buffer-on-next-call
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Nothing guards that the instance dict lacks the buffer's name.
  - case: instance-dict-entry-hides-buffer-on-next-call
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [elements block.running, "elements step#2 globals['block'].running", "expect block.running.tolist() == [5, 5]"]
    reason: Nothing guards that the instance dict lacks the buffer's name.
  - case: instance-dict-shadows-submodule
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: An entry in the module's instance dict that hides a submodule goes unnoticed.
    link: https://github.com/pytorch/pytorch/issues/197859
  - case: instance-dict-shadows-submodule
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [elements Head#2 result, elements second, "expect second.tolist() == [-1, 1]"]
    reason: An entry in the module's instance dict that hides a submodule goes unnoticed.
    link: https://github.com/pytorch/pytorch/issues/197859
  - case: int64-beyond-int32
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [1099511627777] in eager but [1] when compiled
  - case: integer-dot-product-is-exact
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is 33554444 in eager but 33554440 when compiled
  - case: integer-linspace-truncates
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result, dtype f#1 result, dtype result]
    reason: result is [12, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0] in eager but [12.0, 10.909091, 9.818182, 8.727272, 7.6363635, 6.5454545, 5.454545, 4.363636, 3.272727, 2.181818, 1.090909, 0.0] when compiled; 10 of 12 elements differ, the first at [1]
  - case: integer-linspace-truncates
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result]
    reason: result is [12, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0] in eager but [12, 11, 10, 9, 8, 7, 5, 4, 3, 2, 1, 0] when compiled; 5 of 12 elements differ, the first at [1]
  - case: integer-linspace-truncates-its-start-first
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is [4, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1] in eager but [4, 4, 3, 3, 3, 2, 2, 2, 1, 1, 1, 1] when compiled; 2 of 12 elements differ, the first at [1]
  - case: integer-metadata-stays-an-int-under-dynamic
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [type]
    reason: A SymInt escapes from the call.
  - case: integer-metadata-stays-an-int-under-dynamic
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: A SymInt escapes from the call.
  - case: integer-metadata-stays-an-int-under-dynamic
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [class <lambda>#1 result.block, class out.block, expect type(out.block) is int]
    reason: A SymInt escapes from the call.
  - case: integer-times-a-fraction-is-a-float
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result, dtype f#1 result, dtype result]
    reason: result is [0.75] in eager but [0] when compiled
  - case: iterator-is-spent-after-list
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: list() does not use up the iterator.
    link: https://github.com/pytorch/pytorch/issues/152262
  - case: joined-parts-of-a-split-are-a-copy
    target: torch:inductor
    versions: ["2.16"]
    differences: [elements x]
    reason: x is [[1.0, 1.0, 1.0, 1.0]] in eager but [[1.0, -0.5, 2.0, 0.25]] when compiled; 3 of 4 elements differ, the first at [0, 1]
  - case: layer-norm-of-one-nan-has-no-deviation
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is [nan] in eager but [316.22778] when compiled
  - case: leaf-then-non-leaf
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Code compiled for a leaf is reused for a tensor with a history.
  - case: leaf-then-non-leaf
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements pick#2 result, elements second, "expect first.tolist() == [2, 2] and second.tolist() == [0, 0]"]
    reason: Code compiled for a leaf is reused for a tensor with a history.
  - case: least-of-nothing-unmasked-is-infinity
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is inf in eager but 3.4028235e+38 when compiled
  - case: least-of-nothing-unmasked-is-infinity
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from AssertionError: Unsupported function types ['amin.default']"
  - case: linear-interpolation-to-one-point
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [[[-1.0]]] in eager but [[[-3.0]]] when compiled
  - case: linear-interpolation-to-one-point
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises CompilerError when compiled, from RuntimeError: Cannot convert infinity to BigInt"
  - case: linear-interpolation-to-one-point
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:7:10: error: failed to legalize operation 'torch.operator' that was explicitly marked illegal: %4 = \"torch.operator\"(%arg0, %3, %1, %0) <{name = \"torch.aten.upsample_linear1d.vec\"}> : (!torch.vtensor<[1,1,2],f32>,..."
  - case: linspace-to-a-tensor-heeds-its-dtype
    target: openvino
    versions: ["2026.5"]
    differences: [dtype f#1 result, dtype result]
    reason: result.dtype is torch.float16 in eager but torch.float32 when compiled
  - case: linspace-to-a-tensor-heeds-its-dtype
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:9:10: error: failed to legalize operation 'torch.operator' that was explicitly marked illegal: %6 = \"torch.operator\"(%1, %arg0, %2, %3, %4, %5, %0) <{name = \"torch.aten.linspace.Scalar_Tensor\"}> : (!torch.float, !..."
  - case: list-grows-while-iterated
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: The loop misses the items appended while it runs.
    link: https://github.com/pytorch/pytorch/issues/175855
  - case: log-ndtr-in-the-tail
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [-15.064999] in eager but [-15.026094] when compiled
  - case: log-ndtr-in-the-tail
    target: openvino
    versions: ["2026.5"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from OpConversionFailure: -- No conversion rule found for operations: aten.special_erfcx.default"
  - case: log-ndtr-in-the-tail
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from AssertionError: Unsupported function types ['special_erfcx.default', 'erfc.default']"
  - case: log-ndtr-in-the-tail
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:3:10: error: failed to legalize operation 'torch.operator' that was explicitly marked illegal: %0 = \"torch.operator\"(%arg0) <{name = \"torch.aten.special_log_ndtr\"}> : (!torch.vtensor<[1],f32>) -> !torch.vtensor<[1..."
  - case: log-ndtr-in-the-tail
    target: executorch
    versions: ["1.6"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from SpecViolationError: Operator torch._ops.aten.special_erfcx.default is not in Core ATen opset (https://pytorch.org/docs/stable/torch.compiler_ir.html#core-aten-ir).\""
  - case: log1p-of-a-small-number
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [1.0] in eager but [0.0] when compiled
  - case: log1p-of-a-small-number
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [1.0] in eager but [0.0] when compiled
  - case: log1p-of-a-small-number
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result]
    reason: result is [1.0] in eager but [0.0] when compiled
  - case: logcumsumexp-of-infinity
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [inf] in eager but [nan] when compiled
  - case: logcumsumexp-of-infinity
    target: openvino
    versions: ["2026.5"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from OpConversionFailure: -- No conversion rule found for operations: aten.logcumsumexp.default"
  - case: logcumsumexp-of-infinity
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from AssertionError: Unsupported function types ['logcumsumexp.default']"
  - case: logcumsumexp-of-infinity
    target: executorch
    versions: ["1.6"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from SpecViolationError: Operator torch._ops.aten.logcumsumexp.default is not in Core ATen opset (https://pytorch.org/docs/stable/torch.compiler_ir.html#core-aten-ir).\""
  - case: logical-or-of-floats-keeps-a-transposed-layout
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (1, 2) in eager but (2, 1) when compiled
  - case: logsigmoid-changes-layout
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (2, 1) in eager but (1, 3) when compiled
  - case: logspace-of-one-step-is-a-vector
    target: onnxruntime
    versions: ["1.32"]
    differences: [shape f#1 result, shape result]
    reason: result.shape is (1,) in eager but () when compiled
  - case: logspace-of-one-step-is-a-vector
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:9:10: error: failed to legalize operation 'torch.operator' that was explicitly marked illegal: %5 = \"torch.operator\"(%arg0, %arg1, %1, %2, %3, %3, %4, %0) <{name = \"torch.aten.logspace.Tensor_Tensor\"}> : (!torch.v..."
  - case: logspace-rejects-a-start-that-overflows
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [error-lost f#1, class result]
    reason: "call 1 of f raises RuntimeError in eager but runs when compiled: value cannot be converted to type float without overflow"
  - case: masked-mean-of-float64-keeps-its-digits
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is -0.682 in eager but -0.6819999814033508 when compiled
  - case: masked-mean-of-float64-keeps-its-digits
    target: executorch
    versions: ["1.6"]
    differences: [elements f#1 result, elements result]
    reason: result is -0.682 in eager but -0.6819999814033508 when compiled
  - case: matrix-product-keeps-its-dtype
    target: tvm
    versions: ["0.27"]
    differences: [dtype f#1 result, dtype result]
    reason: result.dtype is torch.float64 in eager but torch.float32 when compiled
  - case: matrix-rank-writes-to-out
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["elements f#1 args[1]", elements ranks]
    reason: ranks is [1.0, 1.0] in eager but [5.0, 5.0] when compiled; 2 of 2 elements differ, the first at [0]
  - case: matrix-rank-writes-to-out
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["elements f#1 args[1]", elements ranks]
    reason: ranks is [1.0, 1.0] in eager but [5.0, 5.0] when compiled; 2 of 2 elements differ, the first at [0]
  - case: matrix-times-vector-rejects-booleans
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [error-lost f#1, class result]
    reason: "call 1 of f raises NotImplementedError in eager but runs when compiled: \"addmv_impl_cpu\" not implemented for 'Bool'"
  - case: max-of-a-tensor-with-nan
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is nan in eager but 2.0 when compiled
  - case: max-of-a-tensor-with-nan
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is nan in eager but 2.0 when compiled
  - case: max-of-a-tensor-with-nan
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result]
    reason: result is nan in eager but 2.0 when compiled
  - case: max-pool-1d-of-a-transposed-input-is-contiguous
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (4, 2, 1) in eager but (4, 1, 2) when compiled
  - case: max-pool-1d-of-a-transposed-input-is-contiguous
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (4, 2, 1) in eager but (4, 1, 2) when compiled
  - case: max-pool-gives-its-indices
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: It refuses the operator.
  - case: max-pool-gives-its-indices
    target: tvm
    versions: ["0.27"]
    differences: ["elements f#1 result[1]", "elements result[1]", "dtype f#1 result[1]", "dtype result[1]"]
    reason: result[1] is [[0, 3]] in eager but [[0.0, 0.0]] when compiled; 1 of 2 elements differs, the first at [0, 1]
  - case: max-pool-of-a-window-longer-than-its-input
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: It refuses the operator.
  - case: max-pool-of-a-window-longer-than-its-input
    target: openvino
    versions: ["2026.5"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises CompilerError when compiled, from RuntimeError: While validating node 'opset14::MaxPool max_pool1d/aten.max_pool1d.default/MaxPool (opset1::Unsqueeze max_pool1d/aten.max_pool1d.default/Unsqueeze[0]:f32[1,?,?]) -> (f32[1,?,1..], i32[1,?,1..])' with friendly_name 'max_pool1d/..."
  - case: max-pool-of-an-empty-batch
    target: executorch
    versions: ["1.6"]
    differences: [error-gained]
    reason: It refuses the operator.
  - case: max-pool-of-an-empty-batch
    target: openvino
    versions: ["2026.5"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises CompilerError when compiled, from RuntimeError: While validating node 'opset1::MaxPool max_pool3d/aten.max_pool3d.default/MaxPool (opset1::Parameter inputs_0[0]:f32[?,?,?,?,?]) -> (f32[?,?,1..,1..,1..])' with friendly_name 'max_pool3d/aten.max_pool3d.default/MaxPool'"
  - case: max-pool-of-minus-infinity-points-inside
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is [[[0]]] in eager but [[[-2]]] when compiled
  - case: max-unpool-places-its-values
    target: iree
    versions: ["3.14"]
    differences: [elements f#1 result, elements result]
    reason: result is [[[0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 0.0]]] in eager but [[[0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0]]] when compiled; 2 of 12 elements differ, the first at [0, 0, 1]
  - case: max-unpool-rejects-a-negative-index
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [error-lost f#1, class result]
    reason: "call 1 of f raises RuntimeError in eager but runs when compiled: Found an invalid max index: -1 (output volumes are of size 3x1)"
  - case: maximum-keeps-nan
    target: executorch
    versions: ["1.6"]
    differences: [elements f#1 result, elements result]
    reason: result is [nan, nan, nan, nan] in eager but [0.0, 0.0, 0.0, 0.0] when compiled; 4 of 4 elements differ, the first at [0]
  - case: maximum-keeps-nan
    target: iree
    versions: ["3.14"]
    differences: [elements f#1 result, elements result]
    reason: result is [nan, nan, nan, nan] in eager but [0.0, 0.0, 0.0, 0.0] when compiled; 4 of 4 elements differ, the first at [0]
  - case: maximum-keeps-nan
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [nan, nan, nan, nan] in eager but [0.0, 0.0, 0.0, 0.0] when compiled; 4 of 4 elements differ, the first at [0]
  - case: maximum-keeps-nan
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result]
    reason: result is [nan, nan, nan, nan] in eager but [0.0, 0.0, 0.0, 0.0] when compiled; 4 of 4 elements differ, the first at [0]
  - case: maximum-of-a-half-product-has-a-gradient
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["elements f#1 args[1].grad", elements matrices.grad]
    reason: matrices.grad is [[[0.0, 1.0], [0.0, 1.0]]] in eager but [[[nan, nan], [nan, nan]]] when compiled; 4 of 4 elements differ, the first at [0, 0, 0]
  - case: mean-beside-deviation-keeps-other-axes
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from AssertionError: Unsupported function types ['var_mean.correction']"
  - case: mean-beside-deviation-keeps-other-axes
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:7:12: error: failed to legalize operation 'torch.operator' that was explicitly marked illegal: %4:2 = \"torch.operator\"(%arg0, %3, %1, %0) <{name = \"torch.aten.std_mean.dim\"}> : (!torch.vtensor<[1,2],f32>, !torch.l..."
  - case: mean-beside-deviation-keeps-other-axes
    target: executorch
    versions: ["1.6"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from SpecViolationError: Operator torch._ops.aten.var_mean.correction is not in Core ATen opset (https://pytorch.org/docs/stable/torch.compiler_ir.html#core-aten-ir).\""
  - case: mean-beside-deviation-keeps-other-axes
    target: onnxruntime
    versions: ["1.32"]
    differences: ["elements f#1 result[0]", "elements result[0]"]
    reason: result[0] is [nan] in eager but [-0.0] when compiled
  - case: mean-beside-deviation-keeps-other-axes
    target: openvino
    versions: ["2026.5"]
    differences: ["shape f#1 result[0]", "shape f#1 result[1]", "shape result[0]", "shape result[1]"]
    reason: result[0].shape is (1,) in eager but () when compiled
  - case: mean-beside-deviation-of-nothing-is-nan
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["elements f#1 result[1]", "elements result[1]"]
    reason: result[1] is nan in eager but 0.0 when compiled
  - case: method-of-local-class-mutates-closure
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [state]
    reason: An append through the closure of a new object's method is lost.
    link: https://github.com/pytorch/pytorch/issues/197896
  - case: method-of-local-class-mutates-closure
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [length journal, length step#1 function.<closure>.Scribe.note.<closure>.journal, "expect journal == [5]"]
    reason: An append through the closure of a new object's method is lost.
    link: https://github.com/pytorch/pytorch/issues/197896
  - case: method-patched-on-class-between-calls
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: A method replaced on a base class goes unnoticed.
  - case: method-patched-on-class-between-calls
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [elements run#2 result, elements second, "expect second.tolist() == [9, 9]"]
    reason: A method replaced on a base class goes unnoticed.
  - case: minimum-of-bytes-ignores-unused-lanes
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements low, elements lowest#1 result]
    reason: low is 10 in eager but 1 when compiled
    link: https://github.com/pytorch/pytorch/issues/191499
  - case: minus-zero-has-a-sign-bit
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [True] in eager but [False] when compiled
  - case: minus-zero-has-a-sign-bit
    target: openvino
    versions: ["2026.5"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from OpConversionFailure: -- No conversion rule found for operations: aten.signbit.default"
  - case: minus-zero-has-a-sign-bit
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from AssertionError: Unsupported function types ['signbit.default']"
  - case: minus-zero-has-a-sign-bit
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:3:10: error: failed to legalize operation 'torch.constant.int': %0 = \"torch.constant.int\"() <{value = 3 : i64}> : () -> !torch.int loc(\"<stdin>\":3:10)"
  - case: minus-zero-has-a-sign-bit
    target: executorch
    versions: ["1.6"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from SpecViolationError: Operator torch._ops.aten.signbit.default is not in Core ATen opset (https://pytorch.org/docs/stable/torch.compiler_ir.html#core-aten-ir).\""
  - case: module-move-keeps-parameter-identity
    target: torch
    device: lazy
    versions: ["2.13"]
    facets: [identity]
    reason: Moving a module to the lazy device replaces each of its Parameters.
  - case: module-move-keeps-weights-tied
    target: torch
    device: lazy
    versions: ["2.13"]
    facets: [identity]
    reason: Moving a module to the lazy device replaces each of its Parameters.
  - case: move-to-own-device-is-the-same-tensor
    target: torch
    device: lazy
    versions: ["2.13"]
    facets: [identity]
    reason: A move to "lazy" copies a tensor that is on "lazy:0".
  - case: multi-margin-loss-drops-an-undefined-margin
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is 0.0 in eager but nan when compiled
  - case: multi-margin-loss-drops-an-undefined-margin
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is 0.0 in eager but nan when compiled
  - case: multilabel-margin-loss-of-nan
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is 0.5 in eager but nan when compiled
  - case: multilabel-margin-loss-of-nan
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is 0.5 in eager but nan when compiled
  - case: multilabel-margin-loss-of-one-sample-is-a-scalar
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [shape f#1 result, shape result]
    reason: result.shape is () in eager but (1,) when compiled
  - case: multilabel-margin-loss-of-one-sample-is-a-scalar
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [shape f#1 result, shape result]
    reason: result.shape is () in eager but (1,) when compiled
  - case: multilabel-margin-of-targets-alone-ignores-nan
    target: export
    versions: ["2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is 0.0 in eager but nan when compiled
  - case: multilabel-margin-of-targets-alone-ignores-nan
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is 0.0 in eager but nan when compiled
  - case: multilabel-margin-of-targets-alone-ignores-nan
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from AssertionError: Unsupported function types ['amin.default']"
  - case: multilabel-margin-of-targets-alone-ignores-nan
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:4:10: error: failed to legalize operation 'torch.operator' that was explicitly marked illegal: %1 = \"torch.operator\"(%arg0, %arg1, %0) <{name = \"torch.aten.multilabel_margin_loss\"}> : (!torch.vtensor<[2],f32>, !to..."
  - case: multilabel-margin-of-targets-alone-ignores-nan
    target: executorch
    versions: ["1.6"]
    differences: [elements f#1 result, elements result]
    reason: result is 0.0 in eager but nan when compiled
  - case: multilabel-margin-of-targets-alone-ignores-nan
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is 0.0 in eager but nan when compiled
  - case: multilabel-margin-of-targets-alone-ignores-nan
    target: torch:inductor
    versions: ["2.16", "2.13"]
    differences: [elements f#1 result, elements result]
    reason: result is 0.0 in eager but nan when compiled
  - case: namedtuple-subclass-overrides-operator
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [type]
    reason: Tuple concatenation is used in place of the subclass's __add__.
    link: https://github.com/pytorch/pytorch/issues/175943
  - case: nan-is-true
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [True] in eager but [False] when compiled
  - case: nan-to-num-of-a-scalar-hardswish
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is 0.6666667 in eager but 0.0 when compiled
  - case: narrowed-dtensor-is-returned
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [error]
    reason: The returned view is rebuilt with as_strided, which DTensor does not support.
  - case: narrowed-dtensor-is-returned
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-gained]
    reason: The returned view is rebuilt with as_strided, which DTensor does not support.
  - case: nearest-resize-keeps-an-axis-of-unchanged-length
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements stretch#1 result, elements stretched]
    reason: stretched[0, 0, 1, 0] is 2.0 in eager but 0.0 when compiled; 12 of 16 elements differ, the first at [0, 0, 1, 0]
    link: https://github.com/pytorch/pytorch/issues/198201
  - case: nearest-resize-keeps-an-axis-of-unchanged-length
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements stretch#1 result, elements stretched]
    reason: stretched[0, 0, 1, 0] is 2.0 in eager but 0.0 when compiled; 12 of 16 elements differ, the first at [0, 0, 1, 0]
    link: https://github.com/pytorch/pytorch/issues/198201
  - case: negated-integer-is-exact
    target: iree
    versions: ["3.14"]
    differences: [elements f#1 result, elements result]
    reason: result is [-33554431] in eager but [-33554432] when compiled
  - case: negative-zero-after-zero
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Code compiled for the argument 0.0 is reused for -0.0.
  - case: negative-zero-after-zero
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [elements divide#2 result, elements down, expect up.item() > 0 > down.item()]
    reason: Code compiled for the argument 0.0 is reused for -0.0.
  - case: neutral-arithmetic-gives-new-tensors
    target: torch:inductor
    versions: ["2.16"]
    differences: [elements added, elements multiplied, elements start, identity-gained added, identity-gained multiplied, "identity-gained neutral#1 args[0]", "identity-gained neutral#1 result[1]", "expect start.tolist() == [1, 1] and added.tolist() == [2, 2]"]
    reason: added is a separate object from start in eager but the same object as start when compiled
  - case: new-parameter-of-written-argument-is-a-parameter
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [type]
    reason: A plain tensor is returned.
  - case: new-parameter-of-written-argument-is-a-parameter
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [class out, class promote#1 result, is-parameter out, is-parameter promote#1 result, "expect isinstance(out, torch.nn.Parameter)"]
    reason: A plain tensor is returned.
  - case: nll-loss-gives-other-classes-no-gradient
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["elements f#1 args[0].grad", elements x.grad]
    reason: x.grad is [0.0, nan] in eager but [nan, nan] when compiled; 1 of 2 elements differs, the first at [0]
  - case: norm-of-all-elements-keeps-its-axes
    target: onnxruntime
    versions: ["1.32"]
    differences: [shape f#1 result, shape result]
    reason: result.shape is (1,) in eager but () when compiled
  - case: norm-of-all-elements-keeps-its-axes
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from AssertionError: Unsupported function types ['amax.default']"
  - case: numpy-running-total-of-int8-widens
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements running#1 result, elements totals, dtype running#1 result, dtype totals]
    reason: totals is [90, 180, 270, 360] in eager but [90, -76, 14, 104] when compiled; 3 of 4 elements differ, the first at [1]
    link: https://github.com/pytorch/pytorch/issues/198056
  - case: numpy-running-total-of-int8-widens
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements running#1 result, elements totals, dtype running#1 result, dtype totals]
    reason: totals is [90, 180, 270, 360] in eager but [90, -76, 14, 104] when compiled; 3 of 4 elements differ, the first at [1]
    link: https://github.com/pytorch/pytorch/issues/198056
  - case: object-class-reassigned-in-call
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: isinstance ignores the assignment to __class__.
    link: https://github.com/pytorch/pytorch/issues/174050
  - case: one-list-passed-twice-on-second-call
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Code compiled for two objects is reused when both arguments are one object.
    link: https://github.com/pytorch/pytorch/issues/196173
  - case: one-list-passed-twice-on-second-call
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements push_then_count#2 result, elements together, "expect apart.tolist() == [0, 0] and together.tolist() == [1, 1]"]
    reason: Code compiled for two objects is reused when both arguments are one object.
    link: https://github.com/pytorch/pytorch/issues/196173
  - case: only-one-of-two-like-modules-is-hooked
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: By default an empty table of module hooks is not guarded (skip_nnmodule_hook_guards).
    link: https://github.com/pytorch/pytorch/issues/117758
    intended: true
  - case: only-one-of-two-like-modules-is-hooked
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements apply#2 result, elements second, "expect first.tolist() == [2, 2] and second.tolist() == [10, 10]"]
    reason: By default an empty table of module hooks is not guarded (skip_nnmodule_hook_guards).
    link: https://github.com/pytorch/pytorch/issues/117758
    intended: true
  - case: only-part-of-an-unsafe-split-is-a-new-object
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["identity-gained f#1 args[0]", "identity-gained result[0]"]
    reason: result[0] is a separate object from x in eager but the same object as x when compiled
  - case: ordered-dict-argument-is-only-reordered
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [state]
    reason: The new order is lost.
  - case: ordered-dict-argument-is-only-reordered
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [keys cache, "keys touch#1 args[0]", "expect list(cache) == [\"b\", \"a\"]"]
    reason: The new order is lost.
  - case: ordered-dict-moves-and-evicts
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value, state]
    reason: The entry that was just moved to the end is the one evicted.
  - case: ordered-dict-reordered-between-calls
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [state]
    reason: The dict gets back the order that it had when the call was compiled.
  - case: ordered-dict-reordered-between-calls
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [keys cache, "keys refresh#3 globals['cache']", "expect list(cache) == [\"new\", \"old\"]"]
    reason: The dict gets back the order that it had when the call was compiled.
  - case: out-argument-of-wrong-dtype-is-rejected
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: The dtype of the out= tensors is not checked, and they are written.
    link: https://github.com/pytorch/pytorch/issues/137213
  - case: out-argument-of-wrong-dtype-is-rejected
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-lost extremes#1, elements high, elements low, text rejected, expect rejected]
    reason: The dtype of the out= tensors is not checked, and they are written.
    link: https://github.com/pytorch/pytorch/issues/137213
  - case: out-argument-of-wrong-dtype-is-rejected
    target: torch:aot_eager
    versions: ["2.16"]
    differences: [error-class extremes#1]
    reason: "call 1 of extremes raises RuntimeError in eager but raises TorchRuntimeError when compiled: RuntimeError when making fake tensor call: RuntimeError('Expected out tensor to have dtype torch.float32 but got torch.float64 instead')"
    link: https://github.com/pytorch/pytorch/issues/137213
  - case: out-argument-on-device-is-resized
    target: torch
    device: lazy
    versions: ["2.13"]
    facets: [shape]
    reason: The argument keeps its old shape.
  - case: out-argument-on-device-is-resized
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: Tracing raises when the argument must be resized.
  - case: out-argument-on-device-is-resized
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-gained]
    reason: Tracing raises when the argument must be resized.
  - case: out-argument-that-aliases-an-operand-is-returned
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [identity]
    reason: The result is a new view, not the out= tensor.
  - case: out-argument-that-aliases-an-operand-is-returned
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [identity-lost result, "identity-lost square_into#1 args[0]", expect result is view]
    reason: The result is a new view, not the out= tensor.
  - case: output-reshaped-in-place-is-not-a-view
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: A result reshaped in place comes back as a view that autograd refuses to have written.
    link: https://github.com/pytorch/pytorch/issues/90507
  - case: output-reshaped-in-place-is-not-a-view
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-gained]
    reason: A result reshaped in place comes back as a view that autograd refuses to have written.
    link: https://github.com/pytorch/pytorch/issues/90507
  - case: overlap-moves-between-calls
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Code compiled for one overlap of mutated arguments is reused for another.
    link: https://github.com/pytorch/pytorch/issues/139789
  - case: overlap-moves-between-calls
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements bump_then_read#2 result, elements second, "expect first.tolist() == [10, 10, 0] and second.tolist() == [10, 0, 0]"]
    reason: Code compiled for one overlap of mutated arguments is reused for another.
    link: https://github.com/pytorch/pytorch/issues/139789
  - case: overlapping-inputs-after-disjoint-call
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Code compiled for one overlap of mutated arguments is reused for another.
    link: https://github.com/pytorch/pytorch/issues/139789
  - case: overlapping-inputs-after-disjoint-call
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements bump_then_weigh#2 result, elements together, "expect together.tolist() == [30, 42, 21]"]
    reason: Code compiled for one overlap of mutated arguments is reused for another.
    link: https://github.com/pytorch/pytorch/issues/139789
  - case: overridden-state-dict-through-compiled-module
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [state]
    reason: The compiled wrapper does not return what the module's own state_dict returns.
    link: https://github.com/pytorch/pytorch/issues/123625
  - case: overridden-state-dict-through-compiled-module
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [length keys, "expect keys == [\"format\"]"]
    reason: The compiled wrapper does not return what the module's own state_dict returns.
    link: https://github.com/pytorch/pytorch/issues/123625
  - case: parameter-assignment-clears-the-instance-dict
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [state]
    reason: The second call leaves the entry in the instance dict.
  - case: parameter-assignment-clears-the-instance-dict
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [name-gained layer.bias, "name-gained tie#2 globals['layer'].bias", expect vars(layer).get("bias") is None]
    reason: The second call leaves the entry in the instance dict.
  - case: parameter-from-detached-wrapper-sees-later-write
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: The new Parameter misses the write to the memory that it shares.
  - case: parameter-from-detached-wrapper-sees-later-write
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements out.left, elements out.right, elements step#1 result.left, elements step#1 result.right, "expect out.left.tolist() == [4, 4]"]
    reason: The new Parameter misses the write to the memory that it shares.
  - case: parameter-is-returned-beside-written-aliases
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [type, identity, autograd]
    reason: Another tensor is returned in its place.
  - case: parameter-is-returned-beside-written-aliases
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [class Model#1 result, class out, is-parameter Model#1 result, is-parameter out, identity-lost Model#1 module.weight, identity-lost model.weight, identity-lost out, is-leaf Model#1 result, is-leaf out, expect out is model.weight]
    reason: Another tensor is returned in its place.
  - case: parameter-made-and-mutated-in-graph
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: A Parameter made in the graph is a view that autograd refuses to have written.
    link: https://github.com/pytorch/pytorch/pull/126960
  - case: piece-of-written-dtensor-shares-its-memory
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [alias]
    reason: The piece is a copy.
  - case: piece-of-written-dtensor-shares-its-memory
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements piece._local_tensor, "alias-lost bump_and_split#1 args[0]._local_tensor", alias-lost piece._local_tensor, "expect piece.to_local().tolist() == [[0, 0]]"]
    reason: The piece is a copy.
  - case: plain-gradient-for-wrapper-output
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: AOTAutograd declines a gradient whose subclass is not that of the result.
  - case: plain-gradient-for-wrapper-output
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-gained]
    reason: AOTAutograd declines a gradient whose subclass is not that of the result.
  - case: plain-parameter-holds-subclass-gradient
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: A plain parameter with a wrapper as its grad fails an internal assertion.
    link: https://github.com/pytorch/pytorch/issues/127470
  - case: plain-parameter-holds-subclass-gradient
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-gained]
    reason: A plain parameter with a wrapper as its grad fails an internal assertion.
    link: https://github.com/pytorch/pytorch/issues/127470
  - case: poisson-loss-keeps-its-epsilon
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is 18.420681 in eager but inf when compiled
  - case: popitem-takes-another-key-on-each-call
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [state]
    reason: The second call reuses the graph of the first, and removes nothing.
  - case: popitem-takes-another-key-on-each-call
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [keys cache, "keys evict#2 globals['cache']", expect len(cache) == 0]
    reason: The second call reuses the graph of the first, and removes nothing.
  - case: product-of-bytes-wraps-around
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [59] in eager but [255] when compiled
  - case: product-of-short-integers-is-long
    target: openvino
    versions: ["2026.5"]
    differences: [dtype f#1 result, dtype result]
    reason: result.dtype is torch.int64 in eager but torch.int16 when compiled
  - case: product-of-short-integers-is-long
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from AssertionError: Unsupported function types ['prod.dim_int']"
  - case: property-setter-on-fresh-mapping
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: The property setter fails an internal assertion.
    link: https://github.com/pytorch/pytorch/issues/172000
  - case: put-keeps-a-transposed-layout
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (1, 2) in eager but (2, 1) when compiled
  - case: python-random-float-does-not-widen-a-product
    target: torch:inductor
    versions: ["2.16"]
    differences: [dtype f#1 result, dtype result]
    reason: result.dtype is torch.float32 in eager but torch.float64 when compiled
  - case: python-random-float-does-not-widen-a-product
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [dtype f#1 result, dtype result]
    reason: result.dtype is torch.float32 in eager but torch.float64 when compiled
  - case: python-random-float-does-not-widen-a-product
    target: torch:inductor
    versions: ["2.13"]
    differences: [elements f#1 result, elements result]
    reason: result is [1.8444219, 1.8444219, 1.8444219] in eager but [8.193261e+36, 8.193261e+36, 8.193261e+36] when compiled; 3 of 3 elements differ, the first at [0]
  - case: python-random-float-scales-a-tensor
    target: torch:inductor
    versions: ["2.13"]
    differences: [elements jitter#1 result, elements jittered]
    reason: jittered is [1.8444219, 1.8444219] in eager but [8.193261e+36, 8.193261e+36] when compiled; 2 of 2 elements differ, the first at [0]
  - case: python-shuffle-draws-anew-on-each-call
    target: torch:inductor
    versions: ["2.16"]
    differences: ["text deal#2 result[1][0]", "text deal#2 result[1][2]", "text deal#2 result[1][4]", "text deal#2 result[1][5]", "text deal#2 result[1][7]", "text second[1][0]", "text second[1][2]", "text second[1][4]", "text second[1][5]", "text second[1][7]"]
    reason: second[1][0] is 7 in eager but 0 when compiled
    link: https://github.com/pytorch/pytorch/issues/197085
  - case: python-shuffle-draws-anew-on-each-call
    target: torch:aot_eager
    versions: ["2.16"]
    differences: ["text deal#2 result[1][0]", "text deal#2 result[1][2]", "text deal#2 result[1][4]", "text deal#2 result[1][5]", "text deal#2 result[1][7]", "text second[1][0]", "text second[1][2]", "text second[1][4]", "text second[1][5]", "text second[1][7]"]
    reason: second[1][0] is 7 in eager but 0 when compiled
    link: https://github.com/pytorch/pytorch/issues/197085
  - case: quantile-rejects-a-negative-share
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [error-lost f#1, class result]
    reason: "call 1 of f raises RuntimeError in eager but runs when compiled: quantile() q values must be in the range [0, 1]"
  - case: quantile-rejects-a-negative-share
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-lost f#1, class result]
    reason: "call 1 of f raises RuntimeError in eager but runs when compiled: quantile() q values must be in the range [0, 1]"
  - case: quotient-of-bytes-is-unsigned
    target: tvm
    versions: ["0.27"]
    differences: [dtype f#1 result, dtype result]
    reason: result.dtype is torch.float32 in eager but torch.uint8 when compiled
  - case: quotient-of-bytes-is-unsigned
    target: iree
    versions: ["3.14"]
    differences: [elements f#1 result, elements result]
    reason: result is [254.0] in eager but [-2.0] when compiled
  - case: reciprocal-of-an-integer
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result, dtype f#1 result, dtype result]
    reason: result is [0.5] in eager but [0] when compiled
  - case: recomputed-dropout-keeps-its-mask
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements signal.grad, "elements thin#1 args[0].grad", text same_mask]
    reason: signal.grad[0] is 0.0 in eager but 2.0 when compiled; 17 of 32 elements differ, the first at [0]
    link: https://github.com/pytorch/pytorch/issues/190758
  - case: recomputed-dropout-keeps-its-mask
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements signal.grad, "elements thin#1 args[0].grad", text same_mask]
    reason: signal.grad[0] is 0.0 in eager but 2.0 when compiled; 17 of 32 elements differ, the first at [0]
    link: https://github.com/pytorch/pytorch/issues/190758
  - case: rejected-setattr-is-caught-in-place
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: The assignment is replayed after the graph, outside the try block.
    link: https://github.com/pytorch/pytorch/issues/165385
  - case: rejected-setattr-is-caught-in-place
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-gained]
    reason: The assignment is replayed after the graph, outside the try block.
    link: https://github.com/pytorch/pytorch/issues/165385
  - case: relu-keeps-nan
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [nan] in eager but [0.0] when compiled
  - case: relu-keeps-nan
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result]
    reason: result is [nan] in eager but [0.0] when compiled
  - case: removed-tensor-hook-does-not-run
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [error]
    reason: Removing a hook from an intermediate fails an internal assertion.
  - case: removed-tensor-hook-does-not-run
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-gained]
    reason: Removing a hook from an intermediate fails an internal assertion.
  - case: repeat-interleave-rejects-a-wrong-output-size
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [error-lost f#1, class result]
    reason: "call 1 of f raises RuntimeError in eager but runs when compiled: allocated size does not match required size"
  - case: resize-reads-the-memory-of-a-strided-view
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [[0.0, 1.0], [2.0, 3.0]] in eager but [[0.0, 2.0], [4.0, 6.0]] when compiled; 3 of 4 elements differ, the first at [0, 1]
  - case: resize-reads-the-memory-of-a-strided-view
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [[0.0, 1.0], [2.0, 3.0]] in eager but [[0.0, 2.0], [4.0, 6.0]] when compiled; 3 of 4 elements differ, the first at [0, 1]
  - case: resize-reads-the-memory-of-a-strided-view
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result]
    reason: result is [[0.0, 1.0], [2.0, 3.0]] in eager but [[0.0, 2.0], [4.0, 6.0]] when compiled; 3 of 4 elements differ, the first at [0, 1]
  - case: resize-reads-the-memory-of-a-strided-view
    target: executorch
    versions: ["1.6"]
    differences: [elements f#1 result, elements result]
    reason: result is [[0.0, 1.0], [2.0, 3.0]] in eager but [[0.0, 2.0], [4.0, 6.0]] when compiled; 3 of 4 elements differ, the first at [0, 1]
  - case: result-of-out-takes-operand-layout
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (3, 1) in eager but (1, 3) when compiled
  - case: result-of-out-takes-operand-layout
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (3, 1) in eager but (1, 3) when compiled
  - case: retained-gradient-after-write-through-data
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: The retained gradient misses the use before retain_grad.
  - case: retained-gradient-after-write-through-data
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements derived.grad, "expect derived.grad.tolist() == [0, 0]"]
    reason: The retained gradient misses the use before retain_grad.
  - case: returned-generator-stays-lazy
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [state]
    reason: A returned generator has already been run to its end.
    link: https://github.com/pytorch/pytorch/issues/198190
  - case: returned-generator-stays-lazy
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["length stages#1 args[1]", length trail, "expect trail == [\"first\"]"]
    reason: A returned generator has already been run to its end.
    link: https://github.com/pytorch/pytorch/issues/198190
  - case: round-dynamic-size-to-tens
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [shape]
    reason: round(n, -1) of a symbolic size returns n.
    link: https://github.com/pytorch/pytorch/issues/198064
  - case: round-dynamic-size-to-tens
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [shape bucket#2 result, shape long, "expect long.shape == (30,)"]
    reason: round(n, -1) of a symbolic size returns n.
    link: https://github.com/pytorch/pytorch/issues/198064
  - case: round-heeds-decimals
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [0.0] in eager but [1.0] when compiled
  - case: round-heeds-decimals
    target: executorch
    versions: ["1.6"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from SpecViolationError: Operator torch._ops.aten.round.decimals is not in Core ATen opset (https://pytorch.org/docs/stable/torch.compiler_ir.html#core-aten-ir).\""
  - case: rounding-to-thousands-breaks-ties-to-even
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is [-10000.0] in eager but [-11000.0] when compiled
  - case: row-of-strided-alias-keeps-its-offset
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value, alias]
    reason: The row is rebuilt at the wrong offset of the shared base.
  - case: row-of-strided-alias-keeps-its-offset
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements out, elements step#1 result, alias-offset out, "alias-offset step#1 args[0]", "alias-offset step#1 args[1]", "expect out.tolist() == [4, 5]"]
    reason: The row is rebuilt at the wrong offset of the shared base.
  - case: saved-factor-follows-data-assignment
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Backward computes the factor again, and misses the assignment.
  - case: saved-factor-follows-data-assignment
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["elements step#1 args[1].grad", elements weight.grad, "expect weight.grad.tolist() == [2, 2]"]
    reason: Backward computes the factor again, and misses the assignment.
  - case: scalar-added-to-float64
    target: executorch
    versions: ["1.6"]
    differences: [elements f#1 result, elements result]
    reason: result is [0.1] in eager but [0.10000000149011612] when compiled
  - case: scalar-added-to-float64
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [0.1] in eager but [0.10000000149011612] when compiled
  - case: scalar-added-to-float64
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [0.1] in eager but [0.10000000149011612] when compiled
  - case: scaled-erfc-does-not-underflow
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [0.06998516] in eager but [0.0] when compiled
  - case: scaled-erfc-does-not-underflow
    target: openvino
    versions: ["2026.5"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from OpConversionFailure: -- No conversion rule found for operations: aten.special_erfcx.default"
  - case: scaled-erfc-does-not-underflow
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from AssertionError: Unsupported function types ['special_erfcx.default']"
  - case: scaled-erfc-does-not-underflow
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:3:10: error: failed to legalize operation 'torch.operator' that was explicitly marked illegal: %0 = \"torch.operator\"(%arg0) <{name = \"torch.aten.special_erfcx\"}> : (!torch.vtensor<[1],f32>) -> !torch.vtensor<[1],f..."
  - case: scaled-erfc-does-not-underflow
    target: executorch
    versions: ["1.6"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from SpecViolationError: Operator torch._ops.aten.special_erfcx.default is not in Core ATen opset (https://pytorch.org/docs/stable/torch.compiler_ir.html#core-aten-ir).\""
  - case: scatter-into-written-slice-keeps-its-stride
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [stride]
    reason: The result comes back contiguous.
  - case: scatter-into-written-slice-keeps-its-stride
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [stride out, stride patch#1 result, "expect out.stride() == (2,)"]
    reason: The result comes back contiguous.
  - case: scatter-mean-divides-by-its-count
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [-7.0, -3.0] in eager but [-7.0, 1.0] when compiled; 1 of 2 elements differs, the first at [1]
  - case: scatter-mean-divides-by-its-count
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from AssertionError: Unsupported function types ['scatter_reduce.two']"
  - case: scatter-mean-divides-by-its-count
    target: executorch
    versions: ["1.6"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from RuntimeError: Failed to load method forward, error: 0x14: kernel 'aten::scatter_reduce.two_out' not found.; Missing operator: [0] aten::scatter_reduce.two_out; There are 1 instructions don't have corresponding operator registered. See logs ..."
  - case: second-call-leaves-the-first-result
    target: torch:openvino
    versions: ["2.16"]
    differences: [elements result]
    reason: result is [1.0] in eager but [3.0] when compiled
  - case: second-row-of-wrapper-on-device
    target: torch
    device: lazy
    versions: ["2.13"]
    facets: [error]
    reason: A view operator redispatched from __torch_dispatch__ is not functionalized.
  - case: set-equality-ignores-overridden-iteration
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [elements score#1 result, elements scored]
    reason: scored is [1.0, 1.0] in eager but [-1.0, -1.0] when compiled; 2 of 2 elements differ, the first at [0]
    link: https://github.com/pytorch/pytorch/issues/186671
  - case: set-equality-ignores-overridden-iteration
    target: torch:inductor
    versions: ["2.13"]
    differences: [elements score#1 result, elements scored]
    reason: scored is [1.0, 1.0] in eager but [-1.0, -1.0] when compiled; 2 of 2 elements differ, the first at [0]
    link: https://github.com/pytorch/pytorch/issues/186671
  - case: shallow-copy-has-an-attribute-added-since
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [state]
    reason: Nothing guards which attributes the copied object has.
  - case: shallow-copy-has-an-attribute-added-since
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [name-lost second.total, name-lost step#2 result.total, "expect hasattr(second, \"total\") and not hasattr(first, \"total\")"]
    reason: Nothing guards which attributes the copied object has.
  - case: shape-mismatch-is-caught-in-call
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: An operator's error found while tracing skips the program's handler.
    link: https://github.com/pytorch/pytorch/pull/184990
  - case: shape-mismatch-is-caught-in-call
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-gained]
    reason: An operator's error found while tracing skips the program's handler.
    link: https://github.com/pytorch/pytorch/pull/184990
  - case: shape-read-after-as-strided-in-place
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value, state]
    reason: Shape and strides read after as_strided_ are the old ones.
    link: https://github.com/pytorch/pytorch/issues/185888
  - case: shape-read-after-as-strided-in-place
    target: torch:aot_eager
    versions: ["2.13"]
    differences: ["text fold#1 result[1][0]", "text fold#1 result[2][0]", "text shape[0]", "text steps[0]", "length fold#1 result[1]", "length fold#1 result[2]", length shape, length steps, "expect shape == (3, 2)"]
    reason: Shape and strides read after as_strided_ are the old ones.
    link: https://github.com/pytorch/pytorch/issues/185888
  - case: sign-of-nan-is-zero
    target: onnxruntime
    versions: ["1.32"]
    differences: [elements f#1 result, elements result]
    reason: result is [0.0] in eager but [nan] when compiled
  - case: sign-of-nan-is-zero
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [0.0] in eager but [nan] when compiled
  - case: sign-of-nan-is-zero
    target: executorch
    versions: ["1.6"]
    differences: [elements f#1 result, elements result]
    reason: result is [0.0] in eager but [nan] when compiled
  - case: slice-of-written-wrapper-view-keeps-its-offset
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value, alias]
    reason: The inner tensors of the slice are rebuilt at the wrong offset.
  - case: slice-of-written-wrapper-view-keeps-its-offset
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [elements out.left, elements out.right, elements step#1 result.left, elements step#1 result.right, alias-offset out.left, alias-offset out.right, "alias-offset step#1 args[0].left", "alias-offset step#1 args[0].right", "expect out.left.tolist() == [12]"]
    reason: The inner tensors of the slice are rebuilt at the wrong offset.
  - case: smooth-l1-gradient-keeps-nan
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["elements f#1 args[0].grad", elements x.grad]
    reason: x.grad is [nan, nan] in eager but [0.0, 0.0] when compiled; 2 of 2 elements differ, the first at [0]
  - case: soft-margin-loss-has-the-dtype-of-its-input
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [dtype f#1 result, dtype result]
    reason: result.dtype is torch.float32 in eager but torch.float64 when compiled
  - case: softplus-heeds-beta-and-threshold
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [1.0] in eager but [1.3132617] when compiled
  - case: squeeze-after-data-assignment-is-a-new-object
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: ["identity-gained f#1 args[1]", identity-gained result]
    reason: result is a separate object from giver in eager but the same object as giver when compiled
  - case: stable-sort-keeps-nans-in-order
    target: onnxruntime
    versions: ["1.32"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from DispatchError: No ONNX function found for <OpOverload(op='aten.sort', overload='stable')>. Failure message: No decompositions registered for the real-valued input"
  - case: stable-sort-keeps-nans-in-order
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [0, 1] in eager but [1, 0] when compiled; 2 of 2 elements differ, the first at [0]
  - case: stable-sort-keeps-nans-in-order
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from AssertionError: Unsupported function types ['sort.stable']"
  - case: stable-sort-keeps-nans-in-order
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:6:12: error: failed to legalize operation 'torch.operator' that was explicitly marked illegal: %3:2 = \"torch.operator\"(%arg0, %0, %1, %2) <{name = \"torch.aten.sort.stable\"}> : (!torch.vtensor<[2],f32>, !torch.bool..."
  - case: stable-sort-keeps-nans-in-order
    target: executorch
    versions: ["1.6"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from SpecViolationError: Operator torch._ops.aten.sort.stable is not in Core ATen opset (https://pytorch.org/docs/stable/torch.compiler_ir.html#core-aten-ir).\""
  - case: strided-read-after-mutating-gapped-input
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: After a write, an argument with gaps is read as if it were dense.
    link: https://github.com/pytorch/pytorch/issues/133512
  - case: strided-read-after-mutating-gapped-input
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements double_and_sample#1 result, elements sample, "expect sample.tolist() == [2, 8]"]
    reason: After a write, an argument with gaps is read as if it were dense.
    link: https://github.com/pytorch/pytorch/issues/133512
  - case: subclass-attribute-set-in-dispatch
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value, identity]
    reason: Side effects inside __torch_dispatch__ are not replayed.
    link: https://github.com/pytorch/pytorch/issues/130028
    intended: true
  - case: subclass-attribute-set-in-dispatch
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements item.uses, "elements negate#1 args[0].uses", identity-gained item.uses, "expect item.uses.tolist() == [1, 1]"]
    reason: Side effects inside __torch_dispatch__ are not replayed.
    link: https://github.com/pytorch/pytorch/issues/130028
    intended: true
  - case: subclass-made-under-no-grad-is-a-leaf
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [autograd]
    reason: The result has a history.
  - case: subclass-made-under-no-grad-is-a-leaf
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [is-leaf out, is-leaf tag#1 result, expect out.is_leaf]
    reason: The result has a history.
  - case: subclass-method-updates-metadata
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: A method's change to the wrapper's metadata is lost.
    link: https://github.com/pytorch/pytorch/issues/128149
  - case: subclass-method-updates-metadata
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["text birthday#1 args[0].age", text item.age, expect item.age == 4 and out.age == 4]
    reason: A method's change to the wrapper's metadata is lost.
    link: https://github.com/pytorch/pytorch/issues/128149
  - case: subclass-overrides-reflected-operator
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value, type]
    reason: The subclass's __radd__ is not tried first.
  - case: subclass-overrides-reflected-operator
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [error]
    reason: The first call checks aliasing in a dispatch mode that rejects a subclass without __torch_dispatch__.
    link: https://github.com/pytorch/pytorch/issues/193932
  - case: subclass-overrides-reflected-operator
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-gained]
    reason: The first call checks aliasing in a dispatch mode that rejects a subclass without __torch_dispatch__.
    link: https://github.com/pytorch/pytorch/issues/193932
  - case: subclass-overrides-reflected-operator
    target: torch:aot_eager
    versions: ["2.16"]
    differences: [elements add#1 result, elements out, class add#1 result, class out, "expect out.tolist() == [100, 100]"]
    reason: The subclass's __radd__ is not tried first.
  - case: subclass-overrides-tensor-method
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [error]
    reason: The first call checks aliasing in a dispatch mode that rejects a subclass without __torch_dispatch__.
    link: https://github.com/pytorch/pytorch/issues/193932
  - case: subclass-overrides-tensor-method
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-gained]
    reason: The first call checks aliasing in a dispatch mode that rejects a subclass without __torch_dispatch__.
    link: https://github.com/pytorch/pytorch/issues/193932
  - case: subclass-swapped-after-compiled-call
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: The compiler's weak reference to the tensor makes swap_tensors raise.
    link: https://github.com/pytorch/pytorch/issues/141548
  - case: subclass-with-permissive-getattr
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: The subclass is mistaken for a wrapper that can be flattened.
    link: https://github.com/pytorch/pytorch/issues/194323
  - case: subclass-with-permissive-getattr
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-gained]
    reason: The subclass is mistaken for a wrapper that can be flattened.
    link: https://github.com/pytorch/pytorch/issues/194323
  - case: sum-of-bytes-is-unsigned
    target: openvino
    versions: ["2026.5"]
    differences: [elements f#1 result, elements result]
    reason: result is [144] in eager but [255] when compiled
  - case: sum-of-bytes-is-unsigned
    target: torch:iree_turbine
    versions: ["2.16"]
    differences: [elements f#1 result, elements result, dtype f#1 result, dtype result]
    reason: result is [144] in eager but [-112] when compiled
  - case: sum-with-zeros-is-a-new-tensor
    target: torch:inductor
    versions: ["2.16"]
    differences: [elements start, "alias-gained shift#1 args[0]", alias-gained shifted, "expect start.tolist() == [1, 1]"]
    reason: shifted has storage of its own in eager but shares storage with start when compiled
  - case: summand-is-read-before-its-data-is-assigned
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [state]
    reason: The compiler leaves an attribute of its own, fake_device, on the caller's tensor.
  - case: taken-element-is-a-copy
    target: torch:inductor
    versions: ["2.16"]
    differences: ["alias-gained f#1 args[0]"]
    reason: after call 1 of f, args[0] has storage of its own in eager but shares storage with result when compiled
  - case: taken-element-is-a-copy
    target: torch:inductor
    versions: ["2.13"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises BackendCompilerFailed when compiled, from GuardOnDataDependentSymNode: Could not extract specialized integer from data-dependent expression u0 (unhinted: u0).  (Size-like symbols: none)"
  - case: tangent-passes-through-compiled-code
    target: torch:inductor
    versions: ["2.13"]
    differences: [class slope]
    reason: slope is a Tensor in eager but None when compiled
    link: https://github.com/pytorch/pytorch/issues/187284
  - case: tangent-survives-code-compiled-without-one
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [class tangent]
    reason: tangent is a Tensor in eager but None when compiled
  - case: tensor-hook-on-intermediate-after-graph-break
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: A hook added after a graph break misses the gradient from uses before it.
    link: https://github.com/pytorch/pytorch/issues/91468
  - case: tensor-hook-on-intermediate-after-graph-break
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["elements loss_of#1 args[0].grad", elements w.grad, "expect w.grad.tolist() == [9, 18]"]
    reason: A hook added after a graph break misses the gradient from uses before it.
    link: https://github.com/pytorch/pytorch/issues/91468
  - case: tiled-reduction-stays-inside-its-tail
    target: torch:inductor
    versions: ["2.13"]
    differences: [death]
    reason: the statement runs in eager but dies of SIGABRT when compiled
    link: https://github.com/pytorch/pytorch/issues/196681
  - case: tiled-reduction-stays-inside-its-tail
    target: torch:inductor
    versions: ["2.16"]
    differences: [death, elements contract#1 result, elements product]
    reason: The product is wrong, and with AVX-512 the process then aborts.
    link: https://github.com/pytorch/pytorch/issues/196681
  - case: torch-function-counts-each-call-once
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [error]
    reason: The first call checks aliasing in a dispatch mode that rejects a subclass without __torch_dispatch__.
    link: https://github.com/pytorch/pytorch/issues/193932
  - case: torch-function-counts-each-call-once
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-gained]
    reason: The first call checks aliasing in a dispatch mode that rejects a subclass without __torch_dispatch__.
    link: https://github.com/pytorch/pytorch/issues/193932
  - case: torch-function-of-child-class-goes-first
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [error]
    reason: The first call checks aliasing in a dispatch mode that rejects a subclass without __torch_dispatch__.
    link: https://github.com/pytorch/pytorch/issues/193932
  - case: torch-function-of-child-class-goes-first
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-gained]
    reason: The first call checks aliasing in a dispatch mode that rejects a subclass without __torch_dispatch__.
    link: https://github.com/pytorch/pytorch/issues/193932
  - case: torch-function-replaces-one-operator
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [error]
    reason: The first call checks aliasing in a dispatch mode that rejects a subclass without __torch_dispatch__.
    link: https://github.com/pytorch/pytorch/issues/193932
  - case: torch-function-replaces-one-operator
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-gained]
    reason: The first call checks aliasing in a dispatch mode that rejects a subclass without __torch_dispatch__.
    link: https://github.com/pytorch/pytorch/issues/193932
  - case: tracked-buffer-does-not-revive-old-graph
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: Backward follows a mutated argument into the previous step's freed graph.
    link: https://github.com/pytorch/pytorch/pull/186111
  - case: tracked-buffer-does-not-revive-old-graph
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-gained]
    reason: Backward follows a mutated argument into the previous step's freed graph.
    link: https://github.com/pytorch/pytorch/pull/186111
  - case: transposed-convolution-ignores-the-dtype-of-its-bias
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [dtype f#1 result, dtype result]
    reason: result.dtype is torch.float16 in eager but torch.float32 when compiled
  - case: transposed-convolution-spreads-nan-no-further
    target: openvino
    versions: ["2026.5"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from RuntimeError: Unsupported operation of type: ConvolutionBackpropData name: ConvolutionBackpropData_8091"
  - case: transposed-convolution-spreads-nan-no-further
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result]
    reason: result is [[[1.0, nan]]] in eager but [[[nan, nan]]] when compiled; 1 of 2 elements differs, the first at [0, 0, 0]
  - case: transposed-convolution-spreads-nan-no-further
    target: iree
    versions: ["3.14"]
    differences: [elements f#1 result, elements result]
    reason: result is [[[1.0, nan]]] in eager but [[[nan, nan]]] when compiled; 1 of 2 elements differs, the first at [0, 0, 0]
  - case: true-division-of-integers
    target: tvm
    versions: ["0.27"]
    differences: [elements f#1 result, elements result, dtype f#1 result, dtype result]
    reason: result is [0.5, 1.5] in eager but [0, 1] when compiled; 2 of 2 elements differ, the first at [0]
  - case: two-wrappers-share-inner-tensor
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: A write through another path to a wrapper's inner tensor is not seen by the wrapper.
    link: https://github.com/pytorch/pytorch/issues/114415
  - case: two-wrappers-share-inner-tensor
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements out.payload, elements write_then_read#1 result.payload, "expect out.payload.tolist() == [22] * 3"]
    reason: A write through another path to a wrapper's inner tensor is not seen by the wrapper.
    link: https://github.com/pytorch/pytorch/issues/114415
  - case: unfreezing-a-layer-between-calls
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [autograd]
    reason: A change of a parameter's requires_grad goes unnoticed.
    link: https://github.com/pytorch/pytorch/issues/139476
  - case: unpacked-element-stays-on-device
    target: torch
    device: lazy
    versions: ["2.13"]
    facets: [value]
    reason: Arithmetic on the unpacked element gives zero.
  - case: unpacked-row-cannot-follow-a-write-to-its-base
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [autograd]
    reason: Unpacking is traced as indexing, whose results allow the later use.
  - case: unpacked-row-cannot-follow-a-write-to-its-base
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [text refused, "history-readable rows[0].grad_fn", expect refused]
    reason: Unpacking is traced as indexing, whose results allow the later use.
  - case: unsqueeze-in-place-through-noop-contiguous
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: Reshaping an argument in place through contiguous() raises an internal IndexError.
    link: https://github.com/pytorch/pytorch/issues/198100
  - case: unsqueeze-in-place-through-noop-contiguous
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [error-gained]
    reason: Reshaping an argument in place through contiguous() raises an internal IndexError.
    link: https://github.com/pytorch/pytorch/issues/198100
  - case: unused-device-leaf-stays-readable
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [autograd]
    reason: The compiled backward gives zeros to a leaf that got no gradient.
  - case: unused-device-leaf-stays-readable
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [grad-gained a.grad]
    reason: The compiled backward gives zeros to a leaf that got no gradient.
  - case: unused-dtensor-result-of-custom-function
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: The compiled backward refuses the gradient of the unused result, whose type it guessed wrongly.
  - case: unused-dtensor-result-of-custom-function
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-gained]
    reason: The compiled backward refuses the gradient of the unused result, whose type it guessed wrongly.
  - case: unused-head-parameter-keeps-no-gradient
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [autograd]
    reason: Backward also runs for unused results, with zeros as their gradient.
    link: https://github.com/pytorch/pytorch/issues/131794
  - case: unused-head-parameter-keeps-no-gradient
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements side, grad-gained side.grad, "expect side.tolist() == [8, 8]"]
    reason: Backward also runs for unused results, with zeros as their gradient.
    link: https://github.com/pytorch/pytorch/issues/131794
  - case: unused-lookup-still-raises
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-lost probe#1, text raised, expect raised]
    reason: An unused operator is dropped, and its error with it.
  - case: unused-lookup-still-raises
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: An unused operator is dropped, and its error with it.
  - case: unused-output-leaves-grad-none
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [autograd]
    reason: Backward also runs for unused results, with zeros as their gradient.
    link: https://github.com/pytorch/pytorch/issues/131794
  - case: unused-output-leaves-grad-none
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [grad-gained right.grad, expect right.grad is None]
    reason: Backward also runs for unused results, with zeros as their gradient.
    link: https://github.com/pytorch/pytorch/issues/131794
  - case: unused-result-with-infinite-slope
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Backward also runs for unused results, with zeros as their gradient.
    link: https://github.com/pytorch/pytorch/issues/131794
  - case: unused-result-with-infinite-slope
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["elements loss_and_metric#1 args[0].grad", elements w.grad, "expect w.grad.tolist() == [2, 2]"]
    reason: Backward also runs for unused results, with zeros as their gradient.
    link: https://github.com/pytorch/pytorch/issues/131794
  - case: variance-of-nothing-is-nan
    target: onnxruntime
    versions: ["1.32"]
    differences: ["elements f#1 result[0]", "elements result[0]"]
    reason: result[0] is nan in eager but 0.0 when compiled
  - case: variance-of-nothing-is-nan
    target: openvino
    versions: ["2026.5"]
    differences: ["elements f#1 result[0]", "elements f#1 result[1]", "elements result[0]", "elements result[1]"]
    reason: result[0] is nan in eager but 0.0 when compiled
  - case: variance-of-nothing-is-nan
    target: tvm
    versions: ["0.27"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from AssertionError: Unsupported function types ['var_mean.correction']"
  - case: variance-of-nothing-is-nan
    target: executorch
    versions: ["1.6"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from SpecViolationError: Operator torch._ops.aten.var_mean.correction is not in Core ATen opset (https://pytorch.org/docs/stable/torch.compiler_ir.html#core-aten-ir).\""
  - case: variance-of-nothing-is-nan
    target: torch:inductor
    versions: ["2.16", "2.13"]
    differences: ["elements f#1 result[1]", "elements result[1]"]
    reason: result[1] is nan in eager but 0.0 when compiled
  - case: vector-atanh-of-a-tiny-value-is-not-zero
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result[0] is 6e-09 in eager but 0.0 when compiled; 64 of 64 elements differ, the first at [0]
  - case: vector-remainder-by-infinity-is-the-dividend
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result[0] is 1.0 in eager but nan when compiled; 64 of 64 elements differ, the first at [0]
  - case: vector-remainder-of-a-large-dividend-is-exact
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is [1.471478, 1.471478, 1.471478, 1.471478, 1.471478] in eager but [0.0, 0.0, 0.0, 0.0, 0.0] when compiled; 5 of 5 elements differ, the first at [0]
  - case: view-after-tensor-without-a-base
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: Nothing guards whether the argument has a base.
  - case: view-after-tensor-without-a-base
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements second, elements step#2 result, "expect second.tolist() == [1, 1, 1]"]
    reason: Nothing guards whether the argument has a base.
  - case: view-of-argument-stays-after-data-assignment
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: The view is rebuilt from the argument's new data.
  - case: view-of-argument-stays-after-data-assignment
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements exchange#1 result, elements out, "alias-lost exchange#1 args[1]", "alias-gained exchange#1 args[0]", "expect out.tolist() == [[1, 1], [1, 1]]"]
    reason: The view is rebuilt from the argument's new data.
  - case: view-of-intermediate-stays-after-data-assignment
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: The earlier view follows the assigned data.
  - case: view-of-intermediate-stays-after-data-assignment
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements out, elements step#1 result, "expect out.tolist() == [[1, 1, 1, 1]]"]
    reason: The earlier view follows the assigned data.
  - case: view-of-offset-alias-after-base-mutation
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value, alias]
    reason: A view of an argument that aliases a mutated one loses that argument's offset.
    link: https://github.com/pytorch/pytorch/issues/198095
  - case: view-of-offset-alias-after-base-mutation
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements negate_and_peek#1 result, elements row, "alias-offset negate_and_peek#1 args[0]", "alias-offset negate_and_peek#1 args[1]", alias-offset row, "expect row.tolist() == [-6, -7, -8]"]
    reason: A view of an argument that aliases a mutated one loses that argument's offset.
    link: https://github.com/pytorch/pytorch/issues/198095
  - case: view-of-subclass-on-functional-device
    target: torch
    device: lazy
    versions: ["2.13"]
    facets: [error]
    reason: A view operator redispatched from __torch_dispatch__ is not functionalized.
    link: https://github.com/pytorch/xla/issues/9472
  - case: view-taken-before-data-assignment
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value, alias]
    reason: A view taken before an assignment to .data follows the new memory.
    link: https://github.com/pytorch/pytorch/issues/94773
  - case: view-taken-before-data-assignment
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [value, alias, state]
    reason: A view taken before an assignment to .data follows the new memory.
    link: https://github.com/pytorch/pytorch/issues/94773
  - case: view-taken-before-data-assignment
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements old, elements retire#1 result, alias-gained old, "alias-gained retire#1 args[0]", "expect old.tolist() == [0, 1, 2, 3]"]
    reason: A view taken before an assignment to .data follows the new memory.
    link: https://github.com/pytorch/pytorch/issues/94773
  - case: view-under-no-grad-as-extra-output
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: A view taken under no_grad is treated as differentiable.
    link: https://github.com/pytorch/pytorch/issues/173926
  - case: view-under-no-grad-as-extra-output
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [autograd]
    reason: A view taken under no_grad is treated as differentiable.
    link: https://github.com/pytorch/pytorch/issues/173926
  - case: view-under-no-grad-as-extra-output
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [is-leaf logged, "is-leaf loss_and_log#1 result[1]"]
    reason: A view taken under no_grad is treated as differentiable.
    link: https://github.com/pytorch/pytorch/issues/173926
  - case: view-under-no-grad-is-a-leaf
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [autograd]
    reason: A view taken under no_grad is treated as differentiable.
  - case: view-under-no-grad-is-a-leaf
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [is-leaf tail, is-leaf tail_of#1 result, expect tail.is_leaf]
    reason: A view taken under no_grad is treated as differentiable.
  - case: vstack-makes-rows-of-vectors
    target: openvino
    versions: ["2026.5"]
    differences: [shape f#1 result, shape result]
    reason: result.shape is (3, 1) in eager but (3,) when compiled
  - case: vstack-makes-rows-of-vectors
    target: iree
    versions: ["3.14"]
    differences: [error-gained]
    reason: "the statement runs in eager but raises RefusalError when compiled, from CompilerToolError: <stdin>:4:10: error: failed to legalize operation 'torch.operator' that was explicitly marked illegal: %1 = \"torch.operator\"(%0) <{name = \"torch.aten.vstack\"}> : (!torch.list<vtensor>) -> !torch.vtensor<[3,1],f32> loc(\"<s..."
  - case: weighted-l1-loss-heeds-its-weight
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is 5.25 in eager but 3.5 when compiled
  - case: weighted-l1-loss-heeds-its-weight
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements f#1 result, elements result]
    reason: result is 5.25 in eager but 3.5 when compiled
  - case: weights-untied-between-calls
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: Code compiled for tied weights is reused after they are untied.
  - case: windows-of-an-expanded-constant-have-no-stride
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (0, 0) in eager but (2, 1) when compiled
  - case: wrapper-around-detached-argument-shares-its-memory
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [alias]
    reason: The inner tensor is a copy.
  - case: wrapper-around-detached-argument-shares-its-memory
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements out.payload, alias-lost out.payload, "alias-lost wrap#1 args[0]", "expect out.payload.tolist() == [7, 7]"]
    reason: The inner tensor is a copy.
  - case: wrapper-around-wrapper-holds-that-object
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [identity]
    reason: The inner wrapper is rebuilt from its parts.
  - case: wrapper-around-wrapper-holds-that-object
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [identity-lost outer.payload, "identity-lost wrap#1 args[0]", expect outer.payload is inner]
    reason: The inner wrapper is rebuilt from its parts.
  - case: wrapper-built-in-call-keeps-tracked-inner-tensor
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [autograd]
    reason: The inner tensor has no history.
  - case: wrapper-built-in-call-keeps-tracked-inner-tensor
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [requires-grad out.payload, requires-grad wrap#1 result.payload, expect out.payload.requires_grad]
    reason: The inner tensor has no history.
  - case: wrapper-gradient-for-plain-output
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: AOTAutograd declines a gradient whose subclass is not that of the result.
  - case: wrapper-gradient-for-plain-output
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-gained]
    reason: AOTAutograd declines a gradient whose subclass is not that of the result.
  - case: wrapper-gradients-of-two-summands-are-separate
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [alias]
    reason: The two gradients are two wrappers around one inner tensor.
  - case: wrapper-gradients-of-two-summands-are-separate
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements wrapped.grad.payload, alias-gained wrapped.grad.payload, "expect wrapped.grad.payload.tolist() == [1, 1]"]
    reason: The two gradients are two wrappers around one inner tensor.
  - case: wrapper-with-one-tensor-in-both-slots
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: Two writes to the one inner tensor fail the check that the graph is functional.
  - case: wrapper-with-one-tensor-in-both-slots
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-gained]
    reason: Two writes to the one inner tensor fail the check that the graph is functional.
  - case: write-after-data-assignment-reaches-the-giver
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: The first call's graph is reused although the inputs now share memory.
  - case: write-after-data-assignment-reaches-the-giver
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [state]
    reason: The first call's graph is reused although the inputs now share memory.
  - case: write-after-data-assignment-reaches-the-giver
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements giver, elements taker, "elements update#2 args[0]", "elements update#2 args[1]", "expect giver.tolist() == [2, 2]"]
    reason: The first call's graph is reused although the inputs now share memory.
  - case: write-before-data-assignment-reaches-the-base
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value, state]
    reason: The write does not reach the base that the view had.
  - case: write-before-data-assignment-reaches-the-base
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements table, "expect table.tolist() == [2, 1]"]
    reason: The write does not reach the base that the view had.
  - case: write-reaches-dtensor-redistributed-in-vain
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: The two arguments are compiled as if they did not share memory.
  - case: write-reaches-dtensor-redistributed-in-vain
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [elements bump_and_sum#1 result._local_tensor, elements sums._local_tensor, "expect sums.to_local().tolist() == [4]"]
    reason: The two arguments are compiled as if they did not share memory.
  - case: write-through-eval-dropout-reaches-input
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: Dropout outside training is traced as a copy, so the write misses the argument.
    link: https://github.com/pytorch/pytorch/issues/195422
  - case: write-through-eval-dropout-reaches-input
    target: torch:aot_eager
    versions: ["2.13"]
    differences: ["elements block#1 args[0]", elements hidden, "expect hidden.tolist() == [3, 4, 5, 6]"]
    reason: Dropout outside training is traced as a copy, so the write misses the argument.
    link: https://github.com/pytorch/pytorch/issues/195422
  - case: write-through-gapped-unfold-keeps-gaps
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: A write through unfold zeroes the elements between the windows.
    link: https://github.com/pytorch/pytorch/issues/198102
  - case: write-through-gapped-unfold-keeps-gaps
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: ["elements scale_windows#1 args[0]", elements signal, "expect signal.tolist() == [10, 20, 3, 4, 50, 60, 7, 8, 90, 100]"]
    reason: A write through unfold zeroes the elements between the windows.
    link: https://github.com/pytorch/pytorch/issues/198102
  - case: write-to-a-float64-scalar-argument-stays
    target: torch:aot_eager
    versions: ["2.13"]
    differences: ["elements advance#1 args[0]", elements clock]
    reason: clock is 2.0 in eager but 1.0 when compiled
  - case: write-to-a-float64-scalar-argument-stays
    target: torch:inductor
    versions: ["2.13"]
    differences: ["elements advance#1 args[0]", elements clock]
    reason: clock is 2.0 in eager but 1.0 when compiled
  - case: write-to-tracked-leaf-is-refused
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [error]
    reason: An operator's error found while tracing is raised as TorchRuntimeError.
  - case: write-to-tracked-leaf-is-refused
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [error-class]
    reason: An operator's error found while tracing is raised as TorchRuntimeError.
  - case: written-base-is-returned-beside-its-view-argument
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [identity]
    reason: Another object is returned.
  - case: written-base-is-returned-beside-its-view-argument
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [identity-lost out, "identity-lost step#1 args[1]", expect out is whole]
    reason: Another object is returned.
  - case: written-strided-argument-is-squeezed
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [value]
    reason: The values are written back as if the argument were contiguous.
  - case: written-strided-argument-is-squeezed
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [elements table, "expect table[:, 0].tolist() == [3, 1, 3, 1]"]
    reason: The values are written back as if the argument were contiguous.
  - case: written-view-follows-its-base-into-autograd
    target: torch:aot_eager
    versions: ["2.8", "2.14"]
    facets: [autograd]
    reason: The view stays a leaf.
  - case: written-view-follows-its-base-into-autograd
    target: torch:aot_eager
    versions: ["2.13", "2.16"]
    differences: [is-leaf out, is-leaf step#1 result, expect not out.is_leaf]
    reason: The view stays a leaf.
  - case: written-view-of-offset-argument-under-dynamic
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value, alias]
    reason: The returned view starts at offset 0 of the storage.
  - case: written-view-of-offset-argument-under-dynamic
    target: torch:aot_eager
    versions: ["2.13"]
    differences: [elements out, elements scale#1 result, alias-offset out, "alias-offset scale#1 args[0]", "expect out.tolist() == [5] * 6"]
    reason: The returned view starts at offset 0 of the storage.
  - case: xlogy-takes-the-layout-of-its-first-operand
    target: torch:inductor
    versions: ["2.13", "2.16"]
    differences: [stride f#1 result, stride result]
    reason: result.stride() is (2, 1) in eager but (1, 3) when compiled
