import { execFileSync } from "node:child_process";

/** One of the cases in `cases.py`. */
export function fromPython(name) {
  const python = process.env.PLTOOL_PYTHON ?? ".venv/bin/python";
  return JSON.parse(execFileSync(python, ["-m", "tests.render.player.cases", name]));
}
