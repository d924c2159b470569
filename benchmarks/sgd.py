"""500 SGD runs of 1,000 steps, beside one run and beside the target."""

import time

import pltool

TARGET_SECONDS = 0.3


def seconds(runs):
    """The least CPU time of five whole experiments: draws, steps, means and verdicts."""
    experiment = {"lab": "sgd", "schedule": "inverse_sqrt", "runs": runs, "steps": 1000}
    times = []
    for _ in range(5):
        began = time.process_time()
        pltool.run(experiment)
        times.append(time.process_time() - began)
    return min(times)


def main():
    many, one = seconds(500), seconds(1)
    print(f"  500 runs of 1,000 steps: {many:.3f} s (target: {TARGET_SECONDS} s)")
    print(f"  {many / one:.1f} times the cost of one run, where a loop would cost 500")


if __name__ == "__main__":
    main()
