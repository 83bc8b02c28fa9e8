# Where PyTorch departs from docs/semantics.md. A run that meets one of these still succeeds.
# `lockstep run cases/ --target T --python EXE --update-known` brings the entries up to date.
# The reasons are model-written. `intended` marks what PyTorch documents as a limit.
format: 1
failures:
  - case: aliased-out-argument-is-transposed-after-a-break
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value, stride]
    reason: The out= result comes back as another object, so the transpose misses the caller's tensor.
  - case: always-call-hook-runs-after-error
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [state]
    reason: An always_call hook does not run when a traced forward raises.
  - case: argument-aliases-a-buffer-on-second-call
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: Nothing guards that an argument and a buffer are separate.
  - case: argument-is-no-longer-the-global-tensor
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: Nothing guards that the argument is still the global tensor.
  - case: argument-leaves-its-view-by-data-assignment
    target: torch:aot_eager
    versions: ["2.13", "2.14", "2.16"]
    facets: [value, identity]
    reason: A view and its former base are taken to share memory, though .data was assigned.
  - case: argument-leaves-its-view-by-data-assignment
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: A view and its former base are taken to share memory, though .data was assigned.
  - case: argument-turns-out-to-be-the-global-object
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: Nothing guards that two plain objects are separate.
  - case: as-strided-of-view-addresses-storage
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [error]
    reason: Functionalization declines a write through as_strided of another view.
    link: https://github.com/pytorch/pytorch/issues/104505
  - case: as-strided-outside-a-written-row-is-untouched
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: A window outside the written row is read as if it were inside.
  - case: attribute-comes-to-hide-getattr
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [value]
    reason: Nothing guards that an attribute which __getattr__ supplied is still absent.
  - case: attribute-deleted-from-tensor
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [error]
    reason: Deleting a tensor's Python attribute raises while tracing.
  - case: attribute-set-on-inner-tensor-after-wrapping
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [state]
    reason: The rebuilt wrapper holds an inner tensor without the attribute.
  - case: attribute-set-through-operator-that-returns-self
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [state]
    reason: The tracer takes the result of an idle dropout for a new object.
  - case: attribute-update-after-tensor-hook-is-kept
    target: torch:aot_eager
    versions: ["2.13", "2.14"]
    facets: [value]
    reason: The update after register_hook is lost.
  - case: backward-pre-hook-added-after-first-call
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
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
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [error]
    reason: An error that depends on tensor data is raised by the graph, outside the program's try block.
  - case: bounded-deque-drops-oldest
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [value]
    reason: The deque's maximum length is ignored while tracing.
    link: https://github.com/pytorch/pytorch/pull/138194
  - case: branch-on-grad-fn
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: Code compiled for a leaf is reused for a tensor with a history.
    link: https://github.com/pytorch/pytorch/pull/126960
  - case: call-method-replaced-on-class-inside-call
    target: torch:aot_eager
    versions: ["2.13", "2.14", "2.16"]
    facets: [value]
    reason: Tracing goes on with the old __call__.
  - case: chunk-of-argument-that-gained-history-is-a-view
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [alias]
    reason: The chunk is cut from a copy of the written argument.
  - case: class-attribute-assigned-in-call
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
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
  - case: custom-backward-runs-under-a-returned-view
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: The result is rebuilt as a plain view of the input, without the Function's backward.
  - case: custom-backward-runs-when-its-input-is-returned-too
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: The result is taken for its input, and the Function's backward is skipped.
  - case: custom-forward-stores-an-untracked-tensor
    target: torch:aot_eager
    versions: ["2.13", "2.14", "2.16"]
    facets: [autograd]
    reason: The stored tensor requires a gradient.
  - case: custom-function-marks-argument-dirty
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: The dirty argument does not get the Function's backward.
  - case: custom-function-returns-view-of-written-argument
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [alias]
    reason: The result is a copy of the written argument.
  - case: custom-function-that-returns-its-input-gives-a-view
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [identity]
    reason: The input itself is returned.
  - case: custom-function-with-a-break-keeps-its-history
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [autograd]
    reason: The result comes back untracked.
  - case: data-assigned-from-written-argument-shares-its-memory
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.16"]
    facets: [alias]
    reason: The two tensors end with separate storages.
  - case: data-assigned-from-written-argument-shares-its-memory
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [alias, state]
    reason: The two tensors end with separate storages.
  - case: data-assignment-changes-dtype
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: Assigning .data is traced as set_, which cannot change the dtype.
    link: https://github.com/pytorch/pytorch/issues/152162
  - case: data-assignment-leaves-old-views-alone
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.16"]
    facets: [value, alias]
    reason: A view taken before an assignment to .data follows the new memory.
    link: https://github.com/pytorch/pytorch/issues/94773
  - case: data-assignment-leaves-old-views-alone
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [value, alias, state]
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
    versions: ["2.13", "2.14", "2.16"]
    facets: [identity, state]
    reason: The old attribute stays.
  - case: detached-argument-gains-history-from-write
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [autograd]
    reason: The detached tensor comes back as a leaf.
  - case: detached-tensor-is-stored-written-and-returned
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [identity]
    reason: The stored tensor and the returned one come out as two objects.
  - case: detached-wrapper-on-device-has-its-own-shape
    target: torch
    device: lazy
    versions: ["2.13"]
    facets: [shape]
    reason: The detached wrapper holds the very inner tensors of the original.
  - case: device-view-outlives-freezing-its-base
    target: torch
    device: lazy
    versions: ["2.13"]
    facets: [autograd]
    reason: Reading the history of the earlier view raises.
  - case: dict-reordered-between-calls-stays-so
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [state]
    reason: The dict is written back in the order that it had at the first call.
  - case: differentiable-input-and-list-item-both-written
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [value]
    reason: The two inputs' new values are written back to the wrong tensors.
  - case: disjoint-inputs-after-overlapping-call
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [error]
    reason: Code compiled for one overlap of mutated arguments is reused for another.
    link: https://github.com/pytorch/pytorch/issues/139789
  - case: dtensor-gradient-is-placed-as-in-eager
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [shape, placement]
    reason: The incoming gradient is resharded to the placement of the result before the compiled backward runs.
  - case: dtensor-sliced-with-dynamic-size
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: Slicing a DTensor of symbolic size raises while tracing.
    link: https://github.com/pytorch/pytorch/issues/152954
  - case: dtype-view-written-in-place-is-itself
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [identity]
    reason: The view and the result of writing it come out as two objects.
  - case: each-read-of-data-is-a-new-tensor
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [identity]
    reason: Both reads come out as one object.
  - case: effects-before-failing-operator-are-kept
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value, state]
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
    facets: [error]
    reason: torch.empty does not resize its out= tensor under dynamic shapes.
    link: https://github.com/pytorch/pytorch/pull/182349
  - case: expanded-row-of-alias-of-written-state
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value, stride]
    reason: The expanded result has stride 0 in both dimensions.
  - case: float-added-in-place-to-int-is-caught
    target: torch:aot_eager
    versions: ["2.8", "2.13"]
    facets: [error]
    reason: An operator's error found while tracing skips the program's handler.
    link: https://github.com/pytorch/pytorch/pull/184990
  - case: forward-hook-added-after-first-call
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value, state]
    reason: By default an empty table of module hooks is not guarded (skip_nnmodule_hook_guards).
    link: https://github.com/pytorch/pytorch/issues/117758
    intended: true
  - case: forward-replaced-on-class-between-calls
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [value, identity]
    reason: A module class's forward is not guarded.
  - case: getattr-finds-class-attribute-of-new-subclass
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: The default is returned.
  - case: global-comes-to-hide-a-builtin
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: A new global that hides a builtin goes unnoticed.
  - case: global-pre-hook-fires-once-per-module
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: Global module hooks fire for the compiled wrapper too.
    link: https://github.com/pytorch/pytorch/issues/149502
    intended: true
  - case: gradient-hook-reads-its-closure-late
    target: torch:aot_eager
    versions: ["2.13", "2.14", "2.16"]
    facets: [value]
    reason: A hook on an intermediate uses the Python values that held when it was traced.
  - case: gradient-ignores-later-write-to-wrapper
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: Backward computes the intermediate again, from the written wrapper.
  - case: gradient-of-a-gradient
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [error]
    reason: AOTAutograd declines double backward.
    link: https://github.com/pytorch/pytorch/pull/92348
    intended: true
  - case: gradient-of-one-output-by-another
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [type]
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
    versions: ["2.13", "2.14", "2.16"]
    facets: [stride]
    reason: The local tensor keeps the stride of the padded shard.
  - case: gradient-uses-state-as-written-once
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: The gradient is computed from state to which the write was applied twice.
  - case: gradients-of-a-view-and-a-summand-are-separate
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [alias]
    reason: Both gradients share one storage.
  - case: gradients-of-two-sums-add-up-on-device
    target: torch
    device: lazy
    versions: ["2.13"]
    facets: [value]
    reason: The second gradient is added once for each element.
  - case: hook-from-the-call-runs-before-the-callers
    target: torch:aot_eager
    versions: ["2.13", "2.14", "2.16"]
    facets: [value, stride]
    reason: The caller's hook sees the gradient before the call's hook has replaced it.
  - case: hook-on-linear-result-is-dropped-by-a-write
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [value]
    reason: The result is not a view, so its hook outlives the write.
  - case: hook-on-output-sees-inner-and-outer-uses
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: A compiled region is one autograd node, so no gradient flows from one of its results into another.
    link: https://github.com/pytorch/pytorch/issues/132929
    intended: true
  - case: hook-on-unused-intermediate-stays-silent
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [state]
    reason: The compiled backward hands the unused intermediate a gradient.
  - case: hook-on-view-before-its-base-is-written
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [crash]
    reason: The process dies of a segmentation fault.
  - case: hook-put-before-a-write-sees-the-old-tensors-gradient
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: The hook runs on the gradient of the written values.
  - case: hook-put-on-idle-move-reaches-the-parameter
    target: torch:aot_eager
    versions: ["2.13", "2.14", "2.16"]
    facets: [state]
    reason: The hook never reaches the Parameter.
  - case: hook-sees-gradient-in-eagers-layout
    target: torch:aot_eager
    versions: ["2.13", "2.14", "2.16"]
    facets: [stride]
    reason: The incoming gradient is given the strides of the result before the compiled backward runs.
  - case: hooks-swap-parameter-and-restore-it
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: Dynamo cannot trace the hooks in one graph.
    link: https://github.com/pytorch/pytorch/issues/159958
  - case: hooks-swap-parameter-and-restore-it
    target: torch:aot_eager
    versions: ["2.13", "2.14", "2.16"]
    facets: [state]
    reason: A parameter that is deleted and assigned again in one call is missing afterwards.
    link: https://github.com/pytorch/pytorch/issues/159958
  - case: identity-of-two-arguments-changes
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: Code compiled for two objects is reused when both arguments are one object.
    link: https://github.com/pytorch/pytorch/issues/196173
  - case: impossible-view-is-refused
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [error]
    reason: An operator's error found while tracing is raised as TorchRuntimeError.
  - case: independent-results-go-backward-separately
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [error, autograd]
    reason: Backward also runs for unused results, with zeros as their gradient.
    link: https://github.com/pytorch/pytorch/issues/131794
  - case: index-add-keeps-a-transposed-layout
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [stride]
    reason: The written result comes back contiguous.
  - case: inner-tensor-also-passed-alone
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: A write through another path to a wrapper's inner tensor is not seen by the wrapper.
    link: https://github.com/pytorch/pytorch/issues/114415
  - case: inner-tensor-keeps-its-subclass
    target: torch:aot_eager
    versions: ["2.13", "2.14"]
    facets: [error]
    reason: An operator on the wrapper fails to dispatch when its inner tensor is a subclass.
  - case: inner-tensor-read-after-wrapper-is-written
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: The read gives the value from before the write.
  - case: inner-tensor-replaced-in-call
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: Operators on a wrapper use its old inner tensor after that was replaced.
  - case: inner-tensor-written-before-wrapper-is-read
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: A write through another path to a wrapper's inner tensor is not seen by the wrapper.
    link: https://github.com/pytorch/pytorch/issues/114415
  - case: input-marked-non-differentiable-comes-back-untracked
    target: torch:aot_eager
    versions: ["2.13", "2.14", "2.16"]
    facets: [autograd]
    reason: The marked result still requires a gradient.
  - case: input-mutated-after-use-still-differentiates
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [error]
    reason: Backward finds that a saved tensor was overwritten by the write to the argument.
    link: https://github.com/pytorch/pytorch/issues/185497
  - case: inputs-separate-after-sharing-memory
    target: torch:aot_eager
    versions: ["2.13", "2.14", "2.16"]
    facets: [value]
    reason: A graph for aliased inputs is reused for separate ones.
  - case: inputs-separate-after-sharing-memory
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: A graph for aliased inputs is reused for separate ones.
  - case: inputs-share-memory-on-second-call
    target: torch:aot_eager
    versions: ["2.13"]
    facets: [value, expect]
    reason: A graph compiled for separate inputs is reused for inputs that share memory.
  - case: inputs-share-memory-on-second-call
    target: torch:aot_eager
    versions: ["2.8", "2.14", "2.16"]
    facets: [value]
    reason: A graph compiled for separate inputs is reused for inputs that share memory.
  - case: instance-attribute-comes-to-hide-method
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: An instance attribute that hides a method goes unnoticed.
  - case: instance-dict-entry-hides-buffer-on-next-call
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [value]
    reason: Nothing guards that the instance dict lacks the buffer's name.
  - case: instance-dict-shadows-submodule
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [value]
    reason: An entry in the module's instance dict that hides a submodule goes unnoticed.
    link: https://github.com/pytorch/pytorch/issues/197859
  - case: integer-metadata-stays-an-int-under-dynamic
    target: torch:aot_eager
    versions: ["2.13", "2.14", "2.16"]
    facets: [type]
    reason: A SymInt escapes from the call.
  - case: integer-metadata-stays-an-int-under-dynamic
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: A SymInt escapes from the call.
  - case: iterator-is-spent-after-list
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: list() does not use up the iterator.
    link: https://github.com/pytorch/pytorch/issues/152262
  - case: leaf-then-non-leaf
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: Code compiled for a leaf is reused for a tensor with a history.
  - case: list-grows-while-iterated
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: The loop misses the items appended while it runs.
    link: https://github.com/pytorch/pytorch/issues/175855
  - case: method-of-local-class-mutates-closure
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [state]
    reason: An append through the closure of a new object's method is lost.
    link: https://github.com/pytorch/pytorch/issues/197896
  - case: method-patched-on-class-between-calls
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [value]
    reason: A method replaced on a base class goes unnoticed.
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
  - case: namedtuple-subclass-overrides-operator
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [type]
    reason: Tuple concatenation is used in place of the subclass's __add__.
    link: https://github.com/pytorch/pytorch/issues/175943
  - case: narrowed-dtensor-is-returned
    target: torch:aot_eager
    versions: ["2.13", "2.14", "2.16"]
    facets: [error]
    reason: The returned view is rebuilt with as_strided, which DTensor does not support.
  - case: negative-zero-after-zero
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [value]
    reason: Code compiled for the argument 0.0 is reused for -0.0.
  - case: new-parameter-of-written-argument-is-a-parameter
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [type]
    reason: A plain tensor is returned.
  - case: object-class-reassigned-in-call
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: isinstance ignores the assignment to __class__.
    link: https://github.com/pytorch/pytorch/issues/174050
  - case: one-list-passed-twice-on-second-call
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: Code compiled for two objects is reused when both arguments are one object.
    link: https://github.com/pytorch/pytorch/issues/196173
  - case: only-one-of-two-like-modules-is-hooked
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: By default an empty table of module hooks is not guarded (skip_nnmodule_hook_guards).
    link: https://github.com/pytorch/pytorch/issues/117758
    intended: true
  - case: ordered-dict-argument-is-only-reordered
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [state]
    reason: The new order is lost.
  - case: ordered-dict-moves-and-evicts
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value, state]
    reason: The entry that was just moved to the end is the one evicted.
  - case: ordered-dict-reordered-between-calls
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [state]
    reason: The dict gets back the order that it had when the call was compiled.
  - case: out-argument-of-wrong-dtype-is-rejected
    target: torch:aot_eager
    versions: ["2.8", "2.13"]
    facets: [value]
    reason: The dtype of the out= tensors is not checked, and they are written.
    link: https://github.com/pytorch/pytorch/issues/137213
  - case: out-argument-on-device-is-resized
    target: torch
    device: lazy
    versions: ["2.13"]
    facets: [shape]
    reason: The argument keeps its old shape.
  - case: out-argument-on-device-is-resized
    target: torch:aot_eager
    versions: ["2.8", "2.13"]
    facets: [error]
    reason: Tracing raises when the argument must be resized.
  - case: out-argument-that-aliases-an-operand-is-returned
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [identity]
    reason: The result is a new view, not the out= tensor.
  - case: output-reshaped-in-place-is-not-a-view
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [error]
    reason: A result reshaped in place comes back as a view that autograd refuses to have written.
    link: https://github.com/pytorch/pytorch/issues/90507
  - case: overlap-moves-between-calls
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: Code compiled for one overlap of mutated arguments is reused for another.
    link: https://github.com/pytorch/pytorch/issues/139789
  - case: overlapping-inputs-after-disjoint-call
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: Code compiled for one overlap of mutated arguments is reused for another.
    link: https://github.com/pytorch/pytorch/issues/139789
  - case: overridden-state-dict-through-compiled-module
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [state]
    reason: The compiled wrapper does not return what the module's own state_dict returns.
    link: https://github.com/pytorch/pytorch/issues/123625
  - case: parameter-assignment-clears-the-instance-dict
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [state]
    reason: The second call leaves the entry in the instance dict.
  - case: parameter-from-detached-wrapper-sees-later-write
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: The new Parameter misses the write to the memory that it shares.
  - case: parameter-is-returned-beside-written-aliases
    target: torch:aot_eager
    versions: ["2.8", "2.13"]
    facets: [type, identity, autograd]
    reason: Another tensor is returned in its place.
  - case: parameter-made-and-mutated-in-graph
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: A Parameter made in the graph is a view that autograd refuses to have written.
    link: https://github.com/pytorch/pytorch/pull/126960
  - case: piece-of-written-dtensor-shares-its-memory
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [alias]
    reason: The piece is a copy.
  - case: plain-gradient-for-wrapper-output
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [error]
    reason: AOTAutograd declines a gradient whose subclass is not that of the result.
  - case: plain-parameter-holds-subclass-gradient
    target: torch:aot_eager
    versions: ["2.8", "2.13"]
    facets: [error]
    reason: A plain parameter with a wrapper as its grad fails an internal assertion.
    link: https://github.com/pytorch/pytorch/issues/127470
  - case: popitem-takes-another-key-on-each-call
    target: torch:aot_eager
    versions: ["2.13", "2.14", "2.16"]
    facets: [state]
    reason: The second call reuses the graph of the first, and removes nothing.
  - case: property-setter-on-fresh-mapping
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [error]
    reason: The property setter fails an internal assertion.
    link: https://github.com/pytorch/pytorch/issues/172000
  - case: rejected-setattr-is-caught-in-place
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [error]
    reason: The assignment is replayed after the graph, outside the try block.
    link: https://github.com/pytorch/pytorch/issues/165385
  - case: removed-tensor-hook-does-not-run
    target: torch:aot_eager
    versions: ["2.13", "2.14", "2.16"]
    facets: [error]
    reason: Removing a hook from an intermediate fails an internal assertion.
  - case: retained-gradient-after-write-through-data
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: The retained gradient misses the use before retain_grad.
  - case: returned-generator-stays-lazy
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [state]
    reason: A returned generator has already been run to its end.
    link: https://github.com/pytorch/pytorch/issues/198190
  - case: round-dynamic-size-to-tens
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [shape]
    reason: round(n, -1) of a symbolic size returns n.
    link: https://github.com/pytorch/pytorch/issues/198064
  - case: row-of-strided-alias-keeps-its-offset
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value, alias]
    reason: The row is rebuilt at the wrong offset of the shared base.
  - case: saved-factor-follows-data-assignment
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: Backward computes the factor again, and misses the assignment.
  - case: scatter-into-written-slice-keeps-its-stride
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [stride]
    reason: The result comes back contiguous.
  - case: second-row-of-wrapper-on-device
    target: torch
    device: lazy
    versions: ["2.13"]
    facets: [error]
    reason: A view operator redispatched from __torch_dispatch__ is not functionalized.
  - case: shallow-copy-has-an-attribute-added-since
    target: torch:aot_eager
    versions: ["2.13", "2.14", "2.16"]
    facets: [state]
    reason: Nothing guards which attributes the copied object has.
  - case: shape-mismatch-is-caught-in-call
    target: torch:aot_eager
    versions: ["2.8", "2.13"]
    facets: [error]
    reason: An operator's error found while tracing skips the program's handler.
    link: https://github.com/pytorch/pytorch/pull/184990
  - case: shape-read-after-as-strided-in-place
    target: torch:aot_eager
    versions: ["2.8", "2.13"]
    facets: [value, state]
    reason: Shape and strides read after as_strided_ are the old ones.
    link: https://github.com/pytorch/pytorch/issues/185888
  - case: slice-of-written-wrapper-view-keeps-its-offset
    target: torch:aot_eager
    versions: ["2.8", "2.13"]
    facets: [value, alias]
    reason: The inner tensors of the slice are rebuilt at the wrong offset.
  - case: strided-read-after-mutating-gapped-input
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: After a write, an argument with gaps is read as if it were dense.
    link: https://github.com/pytorch/pytorch/issues/133512
  - case: subclass-attribute-set-in-dispatch
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value, identity]
    reason: Side effects inside __torch_dispatch__ are not replayed.
    link: https://github.com/pytorch/pytorch/issues/130028
    intended: true
  - case: subclass-made-under-no-grad-is-a-leaf
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [autograd]
    reason: The result has a history.
  - case: subclass-method-updates-metadata
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: A method's change to the wrapper's metadata is lost.
    link: https://github.com/pytorch/pytorch/issues/128149
  - case: subclass-overrides-reflected-operator
    target: torch:aot_eager
    versions: ["2.8", "2.16"]
    facets: [value, type]
    reason: The subclass's __radd__ is not tried first.
  - case: subclass-overrides-reflected-operator
    target: torch:aot_eager
    versions: ["2.13", "2.14"]
    facets: [error]
    reason: The first call checks aliasing in a dispatch mode that rejects a subclass without __torch_dispatch__.
    link: https://github.com/pytorch/pytorch/issues/193932
  - case: subclass-overrides-tensor-method
    target: torch:aot_eager
    versions: ["2.13", "2.14"]
    facets: [error]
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
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [error]
    reason: The subclass is mistaken for a wrapper that can be flattened.
    link: https://github.com/pytorch/pytorch/issues/194323
  - case: summand-is-read-before-its-data-is-assigned
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [state]
    reason: The compiler leaves an attribute of its own, fake_device, on the caller's tensor.
  - case: tensor-hook-on-intermediate-after-graph-break
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: A hook added after a graph break misses the gradient from uses before it.
    link: https://github.com/pytorch/pytorch/issues/91468
  - case: torch-function-counts-each-call-once
    target: torch:aot_eager
    versions: ["2.13", "2.14"]
    facets: [error]
    reason: The first call checks aliasing in a dispatch mode that rejects a subclass without __torch_dispatch__.
    link: https://github.com/pytorch/pytorch/issues/193932
  - case: torch-function-of-child-class-goes-first
    target: torch:aot_eager
    versions: ["2.13", "2.14"]
    facets: [error]
    reason: The first call checks aliasing in a dispatch mode that rejects a subclass without __torch_dispatch__.
    link: https://github.com/pytorch/pytorch/issues/193932
  - case: torch-function-replaces-one-operator
    target: torch:aot_eager
    versions: ["2.13", "2.14"]
    facets: [error]
    reason: The first call checks aliasing in a dispatch mode that rejects a subclass without __torch_dispatch__.
    link: https://github.com/pytorch/pytorch/issues/193932
  - case: tracked-buffer-does-not-revive-old-graph
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [error]
    reason: Backward follows a mutated argument into the previous step's freed graph.
    link: https://github.com/pytorch/pytorch/pull/186111
  - case: two-wrappers-share-inner-tensor
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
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
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [autograd]
    reason: Unpacking is traced as indexing, whose results allow the later use.
  - case: unsqueeze-in-place-through-noop-contiguous
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [error]
    reason: Reshaping an argument in place through contiguous() raises an internal IndexError.
    link: https://github.com/pytorch/pytorch/issues/198100
  - case: unused-device-leaf-stays-readable
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [autograd]
    reason: The compiled backward gives zeros to a leaf that got no gradient.
  - case: unused-dtensor-result-of-custom-function
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [error]
    reason: The compiled backward refuses the gradient of the unused result, whose type it guessed wrongly.
  - case: unused-head-parameter-keeps-no-gradient
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [autograd]
    reason: Backward also runs for unused results, with zeros as their gradient.
    link: https://github.com/pytorch/pytorch/issues/131794
  - case: unused-lookup-still-raises
    target: torch:aot_eager
    versions: ["2.13"]
    facets: [value, expect]
    reason: An unused operator is dropped, and its error with it.
  - case: unused-lookup-still-raises
    target: torch:aot_eager
    versions: ["2.8", "2.14", "2.16"]
    facets: [value]
    reason: An unused operator is dropped, and its error with it.
  - case: unused-output-leaves-grad-none
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [autograd]
    reason: Backward also runs for unused results, with zeros as their gradient.
    link: https://github.com/pytorch/pytorch/issues/131794
  - case: unused-result-with-infinite-slope
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: Backward also runs for unused results, with zeros as their gradient.
    link: https://github.com/pytorch/pytorch/issues/131794
  - case: view-after-tensor-without-a-base
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: Nothing guards whether the argument has a base.
  - case: view-of-argument-stays-after-data-assignment
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: The view is rebuilt from the argument's new data.
  - case: view-of-intermediate-stays-after-data-assignment
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: The earlier view follows the assigned data.
  - case: view-of-offset-alias-after-base-mutation
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value, alias]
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
    versions: ["2.8", "2.13", "2.16"]
    facets: [value, alias]
    reason: A view taken before an assignment to .data follows the new memory.
    link: https://github.com/pytorch/pytorch/issues/94773
  - case: view-taken-before-data-assignment
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [value, alias, state]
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
    versions: ["2.13", "2.14", "2.16"]
    facets: [autograd]
    reason: A view taken under no_grad is treated as differentiable.
    link: https://github.com/pytorch/pytorch/issues/173926
  - case: view-under-no-grad-is-a-leaf
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [autograd]
    reason: A view taken under no_grad is treated as differentiable.
  - case: weights-untied-between-calls
    target: torch:aot_eager
    versions: ["2.8"]
    facets: [value]
    reason: Code compiled for tied weights is reused after they are untied.
  - case: wrapper-around-detached-argument-shares-its-memory
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [alias]
    reason: The inner tensor is a copy.
  - case: wrapper-around-wrapper-holds-that-object
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [identity]
    reason: The inner wrapper is rebuilt from its parts.
  - case: wrapper-built-in-call-keeps-tracked-inner-tensor
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [autograd]
    reason: The inner tensor has no history.
  - case: wrapper-gradient-for-plain-output
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [error]
    reason: AOTAutograd declines a gradient whose subclass is not that of the result.
  - case: wrapper-gradients-of-two-summands-are-separate
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [alias]
    reason: The two gradients are two wrappers around one inner tensor.
  - case: wrapper-with-one-tensor-in-both-slots
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [error]
    reason: Two writes to the one inner tensor fail the check that the graph is functional.
  - case: write-after-data-assignment-reaches-the-giver
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.16"]
    facets: [value]
    reason: The first call's graph is reused although the inputs now share memory.
  - case: write-after-data-assignment-reaches-the-giver
    target: torch:aot_eager
    versions: ["2.14"]
    facets: [state]
    reason: The first call's graph is reused although the inputs now share memory.
  - case: write-before-data-assignment-reaches-the-base
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value, state]
    reason: The write does not reach the base that the view had.
  - case: write-reaches-dtensor-redistributed-in-vain
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: The two arguments are compiled as if they did not share memory.
  - case: write-through-eval-dropout-reaches-input
    target: torch:aot_eager
    versions: ["2.8", "2.13"]
    facets: [value]
    reason: Dropout outside training is traced as a copy, so the write misses the argument.
    link: https://github.com/pytorch/pytorch/issues/195422
  - case: write-through-gapped-unfold-keeps-gaps
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [value]
    reason: A write through unfold zeroes the elements between the windows.
    link: https://github.com/pytorch/pytorch/issues/198102
  - case: write-to-tracked-leaf-is-refused
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [error]
    reason: An operator's error found while tracing is raised as TorchRuntimeError.
  - case: written-base-is-returned-beside-its-view-argument
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [identity]
    reason: Another object is returned.
  - case: written-strided-argument-is-squeezed
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14"]
    facets: [value]
    reason: The values are written back as if the argument were contiguous.
  - case: written-view-follows-its-base-into-autograd
    target: torch:aot_eager
    versions: ["2.8", "2.13", "2.14", "2.16"]
    facets: [autograd]
    reason: The view stays a leaf.
  - case: written-view-of-offset-argument-under-dynamic
    target: torch:aot_eager
    versions: ["2.8", "2.13"]
    facets: [value, alias]
    reason: The returned view starts at offset 0 of the storage.
