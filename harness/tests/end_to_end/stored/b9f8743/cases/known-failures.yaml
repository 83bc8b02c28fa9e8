format: 1
failures:
  - case: appends
    target: torch:mine:subtracts
    versions: ["2.13"]
    facets: [value]
    reason: out is [3.0, 3.0] in eager but [-1.0, -1.0] when compiled; 2 of 2 elements differ, the first at [0]
  - case: appends
    target: compiled
    facets: [state]
    reason: out is [3.0, 3.0] in eager but [-1.0, -1.0] when compiled; 2 of 2 elements differ, the first at [0]
