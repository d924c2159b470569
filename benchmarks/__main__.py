"""`python -m benchmarks [NAME...]` runs the named benchmarks, or all of them."""

import pkgutil
import sys
from importlib import import_module

import benchmarks

names = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
for name in sys.argv[1:] or [name for name in names if not name.startswith("_")]:
    print(name)
    loop = benchmarks.cpu_seconds(lambda: sum(range(10**6)), repeats=25)
    benchmarks.report("this machine's pace: sum(range(10**6))", 1000 * loop, "ms")
    try:
        import_module(f"benchmarks.{name}").main()
    except ModuleNotFoundError as error:
        print(f"  skipped: it needs {error.name}")
