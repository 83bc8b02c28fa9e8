lockstep_add_cases(cases CASES . TARGETS torch:aot_eager LABELS torch BATCH)
