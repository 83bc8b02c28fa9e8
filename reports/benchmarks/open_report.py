"""Times Chromium from asking for a report's index.html to the first frame of the filtered matrix.

PYTHONPATH=reports/tests python reports/benchmarks/open_report.py out/large-report
"""

import statistics
import sys
from pathlib import Path

import chromium

AFTER_NEXT_FRAME = "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())))"

with chromium.start() as browser:
    times = []
    for _ in range(5):
        browser.get("about:blank")
        browser.get(Path(sys.argv[1], "index.html").resolve().as_uri())
        times.append(browser.execute_async_script(AFTER_NEXT_FRAME))
print(f"opened in {statistics.median(times):.0f} ms (median of 5; slowest {max(times):.0f} ms)")
